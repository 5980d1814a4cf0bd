cmake_minimum_required(VERSION 3.25)
project(cdp-pipeline LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-pipeline main.cu)
target_link_libraries(cdp-pipeline PRIVATE cdp::cdp cdp_sample_support)
