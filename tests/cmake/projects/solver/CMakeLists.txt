# A static library in a C++ program. Cases add a line that changes it.
cmake_minimum_required(VERSION 3.25)
project(solver LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(solver STATIC ${SOURCES}/a.cu)
target_link_libraries(solver PRIVATE cdp::runtime)

add_executable(app ${SOURCES}/main.cpp)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)")
target_link_libraries(app PRIVATE solver)
