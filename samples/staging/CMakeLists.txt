cmake_minimum_required(VERSION 3.25)
project(cdp-staging LANGUAGES CXX CUDA)
find_package(cdp_samples CONFIG REQUIRED PATHS ..)

# Raw dynamic parallelism needs the build enforcement alone.
add_library(cdp_staging_raw STATIC raw.cu)
target_link_libraries(cdp_staging_raw PRIVATE cdp::runtime cdp_warnings)

add_executable(cdp-staging main.cu with_cdpkit.cu)
target_link_libraries(cdp-staging PRIVATE cdp::cdp cdp_staging_raw cdp_sample_support)
