# A shared library that was built without cdpkit, and so exports its cudadevrt.
cmake_minimum_required(VERSION 3.25)
project(foreign_shared LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(foreign SHARED ${SOURCES}/a.cu)
set_target_properties(foreign PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

add_executable(app ${SOURCES}/main.cpp ${SOURCES}/b.cu)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)RUN(b)")
target_link_libraries(app PRIVATE foreign cdp::runtime)
