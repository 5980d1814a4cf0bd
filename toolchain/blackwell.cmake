# Dynamic parallelism on Blackwell (B200, RTX 50), with PTX for later GPUs. It needs CUDA 12.8.
# It stands alone: cmake -B build --toolchain blackwell.cmake
set(CMAKE_CUDA_ARCHITECTURES "100-real;120" CACHE STRING "GPUs to build for")
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON CACHE BOOL "Launches from the device need it")
