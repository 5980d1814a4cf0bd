# One static library with a device link of its own, which takes in another.
cmake_minimum_required(VERSION 3.25)
project(resolved LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(inner STATIC ${SOURCES}/a.cu)
target_link_libraries(inner PRIVATE cdp::runtime)
add_library(outer STATIC ${SOURCES}/b.cu ${SOURCES}/forward.cpp)
target_link_libraries(outer PRIVATE inner cdp::runtime)
set_target_properties(outer PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)

add_executable(app ${SOURCES}/main.cpp)
target_compile_definitions(app PRIVATE "PARTS=RUN(forward)RUN(b)")
target_link_libraries(app PRIVATE outer)
