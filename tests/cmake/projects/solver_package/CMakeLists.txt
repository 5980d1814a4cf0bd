# A user's static library, installed as a package.
cmake_minimum_required(VERSION 3.25)
project(solver_package LANGUAGES CXX CUDA)

set(CDP_INSTALL ON)
add_subdirectory("${CDPKIT}" cdpkit)

if(SOLVER_FOR)
  set(CMAKE_CUDA_ARCHITECTURES ${SOLVER_FOR})
endif()
add_library(solver STATIC ${SOURCES}/a.cu)
target_link_libraries(solver PRIVATE cdp::runtime)

install(TARGETS solver EXPORT targets)
install(EXPORT targets NAMESPACE solver:: DESTINATION lib/cmake/solver)
install(FILES solver-config.cmake DESTINATION lib/cmake/solver)
