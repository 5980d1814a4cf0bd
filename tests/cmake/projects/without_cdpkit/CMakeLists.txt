# A project that knows nothing of cdpkit, nor of separable compilation.
cmake_minimum_required(VERSION 3.25)
project(without_cdpkit LANGUAGES CXX CUDA)

add_library(solver STATIC ${SOURCES}/a.cu)
add_executable(app ${SOURCES}/main.cpp ${SOURCES}/b.cu)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)RUN(b)")
target_link_libraries(app PRIVATE solver)
