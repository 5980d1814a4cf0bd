cmake_minimum_required(VERSION 3.25)
project(cdp-quadtree LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-quadtree main.cu)
target_link_libraries(cdp-quadtree PRIVATE cdp::cdp cdp_sample_support)
