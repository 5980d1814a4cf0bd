cmake_policy(GET CMP0105 _cdp_device_link_policy) # The parent's, before the next line sets ours.
cmake_minimum_required(VERSION 3.25)

set(version 0.1.0)
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}" top_level)
option(CDP_BUILD_SAMPLES "Build cdpkit's samples" ${top_level})
option(CDP_BUILD_BENCH "Build cdp-bench" ${top_level})
option(CDP_BUILD_TESTS "Build cdpkit's tests" ${top_level})
option(CDP_INSTALL "Install cdpkit's headers and CMake package" ${top_level})
option(CDP_WARNINGS_AS_ERRORS "Treat warnings in cdpkit's own programs as errors" OFF)

set(has_programs FALSE)
if(CDP_BUILD_SAMPLES OR CDP_BUILD_BENCH OR CDP_BUILD_TESTS)
  set(has_programs TRUE)
endif()

# Enabling CUDA would put architectures in a parent's cache, and a version would become the parent's
# own. The library compiles nothing, so it needs neither.
if(top_level AND has_programs)
  include(cmake/programs/default_architectures.cmake)
  project(cdpkit VERSION ${version} LANGUAGES CXX CUDA)
elseif(has_programs)
  project(cdpkit LANGUAGES CXX CUDA)
elseif(top_level)
  project(cdpkit VERSION ${version} LANGUAGES CXX)
else()
  project(cdpkit LANGUAGES NONE)
endif()

include(cmake/detail/load.cmake)
_cdp_load(problem "${PROJECT_SOURCE_DIR}/kernels/include" "${PROJECT_SOURCE_DIR}/host/include")
if(problem)
  message(FATAL_ERROR "${problem}")
endif()

if(CDP_INSTALL)
  include(cmake/package/install.cmake)
  _cdp_install(${version})
endif()

if(has_programs)
  include(cmake/programs/settings.cmake)
  include(cmake/programs/provide_library.cmake)
  _cdp_provide_library(CLI11 2.3 CONDA cli11=2.6.0 GITHUB CLIUtils/CLI11 TAG v2.6.0)
  _cdp_provide_library(nlohmann_json 3.11 CONDA nlohmann_json=3.12.0 GITHUB nlohmann/json TAG v3.12.0)
  add_subdirectory(samples/support)
endif()
if(CDP_BUILD_SAMPLES OR CDP_BUILD_TESTS)
  add_subdirectory(samples)
endif()
if(CDP_BUILD_BENCH AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.4)
  message(
    STATUS
    "cdpkit: cdp-bench is left out: it compares with a graph's WHILE node, from CUDA 12.4"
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
