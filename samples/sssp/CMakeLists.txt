cmake_minimum_required(VERSION 3.25)
project(cdp-sssp LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-sssp main.cu)
target_link_libraries(cdp-sssp PRIVATE cdp::cdp cdp_sample_support)
