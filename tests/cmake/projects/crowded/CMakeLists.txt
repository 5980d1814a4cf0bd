# The crew in a program with greedy bodies, and with kernels that make indirect calls of their own.
cmake_minimum_required(VERSION 3.25)
project(crowded LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_executable(app app.cu virtual_calls.cu)
target_link_libraries(app PRIVATE cdp::cdp)
target_include_directories(app PRIVATE "${CDPKIT}/tests/device")
