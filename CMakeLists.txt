cmake_minimum_required(VERSION 3.25)

# Before project(), which would otherwise fill in the compiler's oldest architecture.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/detail/default_architectures.cmake)
endif()

project(cdpkit VERSION 0.1.0 LANGUAGES CXX CUDA)

option(CDP_BUILD_SAMPLES "Build cdpkit's samples" ${PROJECT_IS_TOP_LEVEL})
option(CDP_BUILD_BENCH "Build cdp-bench" ${PROJECT_IS_TOP_LEVEL})
option(CDP_BUILD_TESTS "Build cdpkit's tests" ${PROJECT_IS_TOP_LEVEL})
option(CDP_WARNINGS_AS_ERRORS "Treat warnings in cdpkit's own programs as errors" OFF)

find_package(CUDAToolkit 12.0 REQUIRED)
include(cmake/runtime.cmake)
add_subdirectory(kernels)
add_subdirectory(host)

if(CDP_BUILD_SAMPLES OR CDP_BUILD_BENCH OR CDP_BUILD_TESTS)
  include(cmake/detail/own_programs.cmake)
  include(cmake/detail/provide_library.cmake)
  _cdp_provide_library(CLI11 2.3 CONDA cli11=2.6.0 GITHUB CLIUtils/CLI11 TAG v2.6.0)
  _cdp_provide_library(nlohmann_json 3.11 CONDA nlohmann_json=3.12.0 GITHUB nlohmann/json TAG v3.12.0)
  add_subdirectory(samples/support)
endif()
if(CDP_BUILD_SAMPLES OR CDP_BUILD_TESTS)
  add_subdirectory(samples)
endif()
if(CDP_BUILD_BENCH AND CUDAToolkit_VERSION VERSION_LESS 12.2)
  message(
    STATUS
    "cdpkit: cdp-bench is left out: it compares with CUB's batched copy, from CUDA 12.2"
  )
elseif(CDP_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(CDP_BUILD_TESTS)
  # Later conda-forge builds of Catch2 need a newer libstdc++ than g++ 12 has.
  _cdp_provide_library(Catch2 3.3 CONDA catch2=3.6.0 GITHUB catchorg/Catch2 TAG v3.6.0)
  enable_testing()
  add_subdirectory(tests)
endif()
