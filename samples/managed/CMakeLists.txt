cmake_minimum_required(VERSION 3.25)
project(cdp-managed LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-managed managed.cu)
target_link_libraries(cdp-managed PRIVATE cdp::memory cdp_sample_support)
