cmake_minimum_required(VERSION 3.25)
project(cdp-cg LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-cg main.cu)
target_link_libraries(cdp-cg PRIVATE cdp::cdp cdp_sample_support)
