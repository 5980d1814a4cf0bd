# A project with no C++ language, whose targets come before cdpkit and reach it indirectly.
cmake_minimum_required(VERSION 3.25)
project(raw LANGUAGES CUDA)

add_library(settings INTERFACE)
target_link_libraries(settings INTERFACE "$<BUILD_INTERFACE:cdp::runtime>")
add_executable(app app.cu)
target_link_libraries(app PRIVATE settings)

add_library(bystander STATIC bystander.cu)
set_target_properties(bystander PROPERTIES CUDA_ARCHITECTURES 80-virtual)

add_subdirectory("${CDPKIT}" cdpkit)
