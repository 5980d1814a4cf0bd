# Built by pip, from the pyproject.toml above. The package also holds cdp-doctor, the headers and the
# CMake package.
cmake_minimum_required(VERSION 3.25)
include(../cmake/programs/default_architectures.cmake)
project(cdpkit_python LANGUAGES CXX CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8)
  message(
    FATAL_ERROR
    "cdpkit: the Python package needs nvcc 12.8 or later, and this is "
    "${CMAKE_CUDA_COMPILER_VERSION}. Set CUDACXX to a later one."
  )
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
set(CDP_BUILD_DOCTOR ON)
set(CDP_INSTALL ON)
add_subdirectory(.. cdpkit)

nanobind_add_module(
  _native
  NOMINSIZE
  NB_SUPPRESS_WARNINGS
  native/module.cpp
  native/runs.cu
  native/traces.cpp
)
target_link_libraries(_native PRIVATE cdp::cdp)
set_target_properties(
  _native
  PROPERTIES CUDA_VISIBILITY_PRESET hidden COMPILE_WARNING_AS_ERROR ${CDP_WARNINGS_AS_ERRORS}
)
install(TARGETS _native LIBRARY DESTINATION .)
install(TARGETS cdp-doctor RUNTIME DESTINATION bin)
