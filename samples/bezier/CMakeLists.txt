cmake_minimum_required(VERSION 3.25)
project(cdp-bezier LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-bezier main.cu)
target_link_libraries(cdp-bezier PRIVATE cdp::cdp cdp_sample_support)
