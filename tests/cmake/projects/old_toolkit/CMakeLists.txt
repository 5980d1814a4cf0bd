# Stands in for a compiler of CUDA 11.
cmake_minimum_required(VERSION 3.25)
project(old_toolkit LANGUAGES CXX CUDA)

set(CMAKE_CUDA_COMPILER_VERSION 11.8.89)
add_subdirectory("${CDPKIT}" cdpkit)
