# A kernel calls a device function of a library of the kind KIND.
cmake_minimum_required(VERSION 3.25)
project(shared_call LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(maths ${KIND} maths.cu)
target_include_directories(maths PUBLIC $<BUILD_INTERFACE:${CMAKE_SOURCE_DIR}/include>)
target_link_libraries(maths PRIVATE cdp::runtime)
add_executable(app ${APP}.cu)
target_link_libraries(app PRIVATE maths cdp::runtime)
