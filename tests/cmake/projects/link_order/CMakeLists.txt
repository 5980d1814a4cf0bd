# The only launches are in a library that comes long after cdp::runtime on the link line.
cmake_minimum_required(VERSION 3.25)
project(link_order LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(solver STATIC ${SOURCES}/a.cu)
set_target_properties(solver PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
add_library(inner INTERFACE)
target_link_libraries(inner INTERFACE solver)
add_library(outer INTERFACE)
target_link_libraries(outer INTERFACE inner)

add_executable(app ${SOURCES}/main.cpp ${SOURCES}/flat.cu)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)")
target_link_libraries(app PRIVATE cdp::runtime outer)
