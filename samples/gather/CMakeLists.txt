cmake_minimum_required(VERSION 3.25)
project(cdp-gather LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-gather main.cu)
target_link_libraries(cdp-gather PRIVATE cdp::cdp cdp_sample_support)
