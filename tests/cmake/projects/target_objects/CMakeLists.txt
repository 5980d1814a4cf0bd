# Objects that are held and not linked, which takes cdp_enable.
cmake_minimum_required(VERSION 3.25)
project(target_objects LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(kernels OBJECT ${SOURCES}/a.cu)
cdp_enable(kernels)
add_library(holder STATIC ${SOURCES}/forward.cpp $<TARGET_OBJECTS:kernels>)
add_library(my::holder ALIAS holder)

add_executable(app ${SOURCES}/main.cpp)
target_compile_definitions(app PRIVATE "PARTS=RUN(forward)")
target_link_libraries(app holder)
