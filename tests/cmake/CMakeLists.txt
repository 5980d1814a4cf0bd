# Each case configures and builds a user's project from projects/. This folder is also a project of
# its own, which is how toolchain/matrix runs it with other tools.
cmake_minimum_required(VERSION 3.25...3.31)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(../../cmake/programs/default_architectures.cmake)
  project(cdpkit_cmake_tests LANGUAGES CXX CUDA)
  enable_testing()
endif()

include(harness/add_case.cmake)
foreach(
  group
  IN
  ITEMS works variants refusals warnings routes presets
)
  include(${group}.cmake)
endforeach()
