# A static library that nvcc built by hand, for ARCHITECTURE.
cmake_minimum_required(VERSION 3.25)
project(prebuilt LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

set(archive "${CMAKE_BINARY_DIR}/libprebuilt.a")
add_custom_target(
  by_hand
  "${CMAKE_CUDA_COMPILER}" -lib -rdc=true -arch=sm_${ARCHITECTURE} ${SOURCES}/a.cu -o "${archive}"
  BYPRODUCTS "${archive}"
)
add_library(prebuilt STATIC IMPORTED)
set_target_properties(
  prebuilt
  PROPERTIES IMPORTED_LOCATION "${archive}" CUDA_ARCHITECTURES ${ARCHITECTURE}
)
add_dependencies(prebuilt by_hand)
cdp_enable(prebuilt)

add_executable(app ${SOURCES}/main.cpp)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)")
target_link_libraries(app PRIVATE prebuilt)
