# Dynamic parallelism on Hopper (H100, H200), with PTX for later GPUs.
# It stands alone: cmake -B build --toolchain hopper.cmake
set(CMAKE_CUDA_ARCHITECTURES "90" CACHE STRING "GPUs to build for")
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON CACHE BOOL "Launches from the device need it")
