cmake_minimum_required(VERSION 3.25)
project(cdp-pinning LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-pinning pinning.cu)
target_link_libraries(cdp-pinning PRIVATE cdp::memory cdp_sample_support)
