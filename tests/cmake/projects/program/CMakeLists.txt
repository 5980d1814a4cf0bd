# One program, with no library.
cmake_minimum_required(VERSION 3.25)
project(program LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_executable(app ${SOURCES}/main.cpp ${SOURCES}/a.cu ${SOURCES}/b.cu)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)RUN(b)")
target_link_libraries(app PRIVATE cdp::runtime)
