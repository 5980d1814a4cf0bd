cmake_minimum_required(VERSION 3.25)
project(cdp-cliques LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-cliques main.cu)
target_link_libraries(cdp-cliques PRIVATE cdp::cdp cdp_sample_support)
