# A package overrides the architectures, as PyTorch's does. With Torch_DIR, it is the real one.
cmake_minimum_required(VERSION 3.25)
project(after_torch LANGUAGES CXX CUDA)
find_package(Torch REQUIRED PATHS stand_in NO_DEFAULT_PATH)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(solver STATIC ${SOURCES}/a.cu)
target_link_libraries(solver PRIVATE cdp::runtime)
add_executable(app ${SOURCES}/main.cpp)
target_compile_definitions(app PRIVATE "PARTS=RUN(a)")
target_link_libraries(app PRIVATE solver)
