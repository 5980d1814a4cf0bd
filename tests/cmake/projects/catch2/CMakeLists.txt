# cdp::testing, with Catch2 found only where the tests are.
cmake_minimum_required(VERSION 3.25)
project(catch2 LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_subdirectory(tests)
