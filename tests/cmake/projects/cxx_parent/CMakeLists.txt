# A C++ project, where only a subdirectory enables CUDA.
cmake_minimum_required(VERSION 3.25)
project(cxx_parent LANGUAGES CXX)
add_subdirectory("${CDPKIT}" cdpkit)

if(DEFINED CACHE{CMAKE_CUDA_COMPILER})
  message(FATAL_ERROR "cdpkit should not enable CUDA, which would settle the architectures.")
endif()
add_subdirectory(gpu)

add_executable(app ${SOURCES}/main.cpp)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)")
target_link_libraries(app PRIVATE solver cdp::memory)
