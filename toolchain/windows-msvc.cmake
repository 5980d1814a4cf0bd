# Dynamic parallelism with MSVC, on any GPU from Turing on. Use it in an x64 developer prompt.
# It stands alone: cmake -B build --toolchain windows-msvc.cmake
set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPUs to build for")
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON CACHE BOOL "Launches from the device need it")
set(CMAKE_C_COMPILER cl)
set(CMAKE_CXX_COMPILER cl)
