# The command in docs/cmake.md, without the flag that WITHOUT names.
cmake_minimum_required(VERSION 3.25)
project(plain_nvcc LANGUAGES NONE)

file(READ "${CDPKIT}/docs/cmake.md" page)
string(REGEX MATCH "```sh\nnvcc ([^`]+)```" unused "${page}")
string(REPLACE "\\\n" "" command "${CMAKE_MATCH_1}")
separate_arguments(arguments UNIX_COMMAND "${command}")
list(TRANSFORM arguments REPLACE "cdpkit/" "${CDPKIT}/")
list(TRANSFORM arguments REPLACE "^app.cu$" "${SOURCES}/staged.cu")
list(GET CMAKE_CUDA_ARCHITECTURES 0 first)
string(REGEX MATCH "[0-9]+" first "${first}")
list(TRANSFORM arguments REPLACE "sm_90" "sm_${first}")
list(REMOVE_ITEM arguments ${WITHOUT})

add_custom_target(
  by_hand
  ALL
  "$ENV{CUDACXX}" ${arguments} ${SOURCES}/main.cpp "-DPARTS=RUN(a)"
  VERBATIM
)
