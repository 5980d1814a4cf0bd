# Two modules, with the host LTO that Python binding helpers add after the user's links.
cmake_minimum_required(VERSION 3.25)
project(modules LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(host_lto INTERFACE)
target_compile_options(host_lto INTERFACE -flto -fno-fat-lto-objects)
target_link_options(host_lto INTERFACE -flto)

add_library(plain MODULE ${SOURCES}/a.cu)
target_link_libraries(plain PRIVATE cdp::runtime)
add_library(binding MODULE ${SOURCES}/a.cu ${SOURCES}/b.cu ${SOURCES}/forward.cpp)
target_link_libraries(binding PRIVATE cdp::runtime host_lto)

add_executable(app ${SOURCES}/load.cpp)
target_compile_definitions(
  app
  PRIVATE "MODULES=\"$<TARGET_FILE:plain>\",\"$<TARGET_FILE:binding>\""
)
target_link_libraries(app PRIVATE ${CMAKE_DL_LIBS})
