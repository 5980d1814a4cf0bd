cmake_minimum_required(VERSION 3.25)
project(cdp-meminfo LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-meminfo meminfo.cu)
target_link_libraries(cdp-meminfo PRIVATE cdp::memory cdp_sample_support)
