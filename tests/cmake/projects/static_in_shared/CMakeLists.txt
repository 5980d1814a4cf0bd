# A static library inside a shared one. With SCOPE PUBLIC, the program links it as well.
cmake_minimum_required(VERSION 3.25)
project(static_in_shared LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(solver STATIC ${SOURCES}/a.cu)
target_link_libraries(solver PRIVATE cdp::runtime)
add_library(wrapper SHARED ${SOURCES}/forward.cpp)
target_link_libraries(wrapper ${SCOPE} solver)

add_executable(app ${SOURCES}/main.cpp ${SOURCES}/b.cu)
target_compile_definitions(app PRIVATE "PARTS=RUN(forward)RUN(b)")
target_link_libraries(app PRIVATE wrapper cdp::runtime)
