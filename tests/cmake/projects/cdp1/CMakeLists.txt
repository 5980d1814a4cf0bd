# The examples of docs/migrating.md that wait for their children, as nvcc still builds them for sm_80.
cmake_minimum_required(VERSION 3.25)
project(cdp1 LANGUAGES CXX CUDA)

include("${CDPKIT}/tests/snippets.cmake")
_cdp_extract_snippets("${CDPKIT}/docs/migrating.md" "${CMAKE_BINARY_DIR}/waiting.cuh" cuda)
file(
  WRITE "${CMAKE_BINARY_DIR}/before.cu"
  "__global__ void halve(float*, int);\n#include \"waiting.cuh\"\n"
)
add_library(before OBJECT "${CMAKE_BINARY_DIR}/before.cu")
set_target_properties(before PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_definitions(before PRIVATE CUDA_FORCE_CDP1_IF_SUPPORTED)
