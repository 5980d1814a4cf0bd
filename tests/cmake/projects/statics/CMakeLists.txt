# Several static libraries, one of them behind a C++ library, and the program's own kernels.
cmake_minimum_required(VERSION 3.25)
project(statics LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(first STATIC ${SOURCES}/a.cu)
target_link_libraries(first PRIVATE cdp::runtime)
add_library(middle STATIC ${SOURCES}/forward.cpp)
target_link_libraries(middle PRIVATE first)
add_library(second STATIC ${SOURCES}/b.cu)
target_link_libraries(second PUBLIC cdp::runtime)

add_executable(app ${SOURCES}/main.cpp ${SOURCES}/c.cu)
target_compile_definitions(app PRIVATE "PARTS=RUN(forward)RUN(b)RUN(c)")
target_link_libraries(app PRIVATE middle second)
