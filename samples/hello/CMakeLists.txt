cmake_minimum_required(VERSION 3.25)
project(cdp-hello LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-hello hello.cu)
target_link_libraries(cdp-hello PRIVATE cdp::cdp cdp_sample_support)
