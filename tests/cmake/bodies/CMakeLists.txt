cmake_minimum_required(VERSION 3.25)
project(bodies LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

set(LINKS cdp::cdp CACHE STRING "")
add_library(bodies OBJECT bodies.cu)
target_link_libraries(bodies PRIVATE ${LINKS})
