# Dynamic parallelism on Ampere (A100, RTX 30), with PTX for later GPUs.
# It stands alone: cmake -B build --toolchain ampere.cmake
set(CMAKE_CUDA_ARCHITECTURES "80-real;86" CACHE STRING "GPUs to build for")
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON CACHE BOOL "Launches from the device need it")
