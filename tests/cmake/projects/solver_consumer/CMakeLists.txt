# A C++ program on an installed static library, whose targets the top directory cannot see.
cmake_minimum_required(VERSION 3.25)
project(solver_consumer LANGUAGES CXX CUDA)

add_subdirectory(program)
