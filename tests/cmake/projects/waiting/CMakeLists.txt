# Two shared libraries that both use cdp::synchronize, and link nothing but cdp::runtime.
cmake_minimum_required(VERSION 3.25)
project(waiting LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_executable(app app.cpp)
target_link_libraries(app PRIVATE cdp::memory)
foreach(name IN ITEMS first second)
  add_library(${name} SHARED part.cu)
  target_compile_definitions(${name} PRIVATE PART=wait_in_${name})
  target_link_libraries(${name} PRIVATE cdp::runtime)
  target_link_libraries(app PRIVATE ${name})
endforeach()
