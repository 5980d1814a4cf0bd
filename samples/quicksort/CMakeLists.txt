cmake_minimum_required(VERSION 3.25)
project(cdp-quicksort LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-quicksort main.cu)
target_link_libraries(cdp-quicksort PRIVATE cdp::cdp cdp_sample_support)
