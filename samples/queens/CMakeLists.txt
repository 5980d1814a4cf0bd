cmake_minimum_required(VERSION 3.25)
project(cdp-queens LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-queens main.cu)
target_link_libraries(cdp-queens PRIVATE cdp::cdp cdp_sample_support)
