cmake_minimum_required(VERSION 3.25)
project(cdp-triangles LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-triangles main.cu)
target_link_libraries(cdp-triangles PRIVATE cdp::cdp cdp_sample_support)
