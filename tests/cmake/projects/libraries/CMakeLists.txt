# Four libraries, each with its own copy of the device code, in a program with no CUDA source.
cmake_minimum_required(VERSION 3.25)
project(libraries LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

add_executable(app app.cpp)
target_link_libraries(app PRIVATE cdp::memory)

function(add_part name type number)
  add_library(${name} ${type} "${PROJECT_SOURCE_DIR}/part.cu")
  target_compile_definitions(${name} PRIVATE PART=${name} NUMBER=${number})
  target_link_libraries(${name} PRIVATE cdp::cdp)
  target_link_libraries(app PRIVATE ${name})
endfunction()

add_part(from_static STATIC 1)
add_part(from_first_shared SHARED 2)
add_part(from_second_static STATIC 4)
add_subdirectory(header_only)

# An exported cudadevrt breaks only launches, so this finds it where there is no GPU.
add_custom_command(
  TARGET app
  POST_BUILD
  COMMAND
    sh -c "! nm -D \"$@\" | grep cuda_device_runtime" sh $<TARGET_FILE:app>
    $<TARGET_FILE:from_first_shared>
  VERBATIM
)

# A library that called another's crew would fail only at a launch too.
add_custom_command(
  TARGET app
  POST_BUILD
  COMMAND
    sh -c "! nm -DC \"$@\" | grep 'cdp::detail::end_run'" sh $<TARGET_FILE:app>
    $<TARGET_FILE:from_first_shared> $<TARGET_FILE:from_second_shared>
  VERBATIM
)
