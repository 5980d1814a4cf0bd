# Dynamic parallelism on Ada (L4, L40, RTX 40), with PTX for later GPUs.
# It stands alone: cmake -B build --toolchain ada.cmake
set(CMAKE_CUDA_ARCHITECTURES "89" CACHE STRING "GPUs to build for")
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON CACHE BOOL "Launches from the device need it")
