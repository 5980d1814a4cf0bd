# Dynamic parallelism on any GPU from Turing on, with device debugging for cuda-gdb.
# It stands alone: cmake -B build --toolchain debug.cmake
set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPUs to build for")
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON CACHE BOOL "Launches from the device need it")
set(CMAKE_BUILD_TYPE Debug CACHE STRING "Build type")
set(CMAKE_CUDA_FLAGS_DEBUG "-g -G" CACHE STRING "CUDA flags of a Debug build")
