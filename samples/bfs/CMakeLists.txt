cmake_minimum_required(VERSION 3.25)
project(cdp-bfs LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-bfs main.cu)
target_link_libraries(cdp-bfs PRIVATE cdp::cdp cdp_sample_support)
