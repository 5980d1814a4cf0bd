# Dynamic parallelism on any GPU from Turing on, with any toolkit from 12.0 on.
# It stands alone: cmake -B build --toolchain portable.cmake
set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPUs to build for")
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON CACHE BOOL "Launches from the device need it")
