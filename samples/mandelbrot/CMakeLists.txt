cmake_minimum_required(VERSION 3.25)
project(cdp-mandelbrot LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

add_executable(cdp-mandelbrot main.cu)
target_link_libraries(cdp-mandelbrot PRIVATE cdp::cdp cdp_sample_support)
