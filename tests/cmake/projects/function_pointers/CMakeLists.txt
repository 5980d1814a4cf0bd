# Bodies beside kernels that have tight launch bounds and call through a pointer.
cmake_minimum_required(VERSION 3.25)
project(function_pointers LANGUAGES CXX CUDA)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_subdirectory("${CDPKIT}" cdpkit)

add_executable(app ${SOURCES}/main.cpp table.cu wrapper.cu direct.cu)
target_compile_definitions(app PRIVATE "PARTS=RUN(a) RUN(b)")
target_link_libraries(app PRIVATE cdp::cdp)
