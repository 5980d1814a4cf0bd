# The program's scheduler runs bodies from a library built for an older architecture.
cmake_minimum_required(VERSION 3.25)
project(mixed LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_library(older STATIC older.cu)
target_link_libraries(older PUBLIC cdp::cdp)
if(NOT CMAKE_CUDA_ARCHITECTURES MATCHES "(^|;)7[02]")
  set_target_properties(older PROPERTIES CUDA_ARCHITECTURES 75)
endif()

add_executable(app app.cu)
target_link_libraries(app PRIVATE older)
