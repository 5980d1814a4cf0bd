# A shared library in a project that asks for an old CMake's behaviour.
cmake_minimum_required(VERSION 3.17)
project(old_policies LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(solver SHARED ${SOURCES}/a.cu)
target_link_libraries(solver PRIVATE cdp::runtime)
