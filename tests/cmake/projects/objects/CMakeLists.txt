# Object libraries, linked to a C++ program and to a shared library.
cmake_minimum_required(VERSION 3.25)
project(objects LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(direct OBJECT ${SOURCES}/b.cu)
target_link_libraries(direct PRIVATE cdp::runtime)
add_library(wrapped OBJECT ${SOURCES}/a.cu)
target_link_libraries(wrapped PRIVATE cdp::runtime)
add_library(wrapper SHARED ${SOURCES}/forward.cpp)
target_link_libraries(wrapper PRIVATE wrapped)

add_executable(app ${SOURCES}/main.cpp)
target_compile_definitions(app PRIVATE "PARTS=RUN(forward)RUN(b)")
target_link_libraries(app PRIVATE direct wrapper)
