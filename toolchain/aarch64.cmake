# Cross-compiles dynamic parallelism for Arm servers (GH200), with the toolkit's sbsa-linux target.
# It stands alone: cmake -B build --toolchain aarch64.cmake
set(CMAKE_CUDA_ARCHITECTURES "90" CACHE STRING "GPUs to build for")
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON CACHE BOOL "Launches from the device need it")
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CUDA_HOST_COMPILER aarch64-linux-gnu-g++)
