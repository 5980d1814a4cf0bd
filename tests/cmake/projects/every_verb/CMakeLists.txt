# Compiles every verb, and requires that cdpkit's code has no numbered constant; see "What a change
# must keep" in CONTRIBUTING.md.
cmake_minimum_required(VERSION 3.25)
project(every_verb LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

foreach(flag IN ITEMS O3 G)
  add_library(verbs_${flag} OBJECT verbs.cu)
  target_link_libraries(verbs_${flag} PRIVATE cdp::cdp)
  target_compile_options(verbs_${flag} PRIVATE -${flag})
  set_target_properties(verbs_${flag} PROPERTIES CUDA_PTX_COMPILATION ON)
  add_custom_target(
    check_${flag}
    ALL
    COMMAND
      "${CMAKE_COMMAND}" "-DPTX=$<TARGET_OBJECTS:verbs_${flag}>" -P
      "${CMAKE_SOURCE_DIR}/check.cmake"
  )
  add_dependencies(check_${flag} verbs_${flag})
endforeach()
