cmake_minimum_required(VERSION 3.25)
project(cdp-quadrature LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-quadrature main.cu)
target_link_libraries(cdp-quadrature PRIVATE cdp::cdp cdp_sample_support)
