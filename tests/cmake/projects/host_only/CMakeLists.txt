# cdp::memory in a project that has no CUDA language.
cmake_minimum_required(VERSION 3.25)
project(host_only LANGUAGES CXX)
add_subdirectory("${CDPKIT}" cdpkit)

set(CMAKE_CXX_STANDARD 11)
add_executable(app ${SOURCES}/main.cpp ${SOURCES}/host_only.cpp)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)")
target_link_libraries(app PRIVATE cdp::memory)
