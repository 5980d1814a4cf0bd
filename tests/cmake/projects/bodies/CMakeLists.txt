cmake_minimum_required(VERSION 3.25)
project(bodies LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(bodies OBJECT ${SOURCE})
target_link_libraries(bodies PRIVATE cdp::cdp)
