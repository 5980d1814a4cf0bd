# For CDP_MERGE_TESTS. A third of the time to compile a device test goes to headers, and to templates
# that the next file needs again.

# _cdp_merge_sources(<list> <folder>...)
#
# Replaces the tests of each folder in <list> by one file that includes them, each in a namespace of
# its own.
function(_cdp_merge_sources list)
  if(NOT CDP_MERGE_TESTS)
    return()
  endif()
  foreach(folder IN LISTS ARGN)
    set(merged ${${list}})
    list(FILTER merged INCLUDE REGEX "^${folder}/.*_test[.]cu$")
    list(REMOVE_ITEM ${list} ${merged})
    set(headers "")
    set(tests "")
    foreach(source IN LISTS merged)
      cmake_path(ABSOLUTE_PATH source NORMALIZE OUTPUT_VARIABLE path)
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
      file(STRINGS "${path}" includes REGEX "^#include")
      # Some are for a later toolkit alone.
      list(TRANSFORM includes REPLACE "^#include (<.*>)$" "#if __has_include(\\1)\n\\0\n#endif")
      list(JOIN includes "\n" includes)
      string(APPEND headers "${includes}\n")
      cmake_path(GET source STEM name)
      string(APPEND tests "namespace ${name} {\n#include \"${path}\"\n}\n")
    endforeach()
    cmake_path(GET folder FILENAME name)
    set(file "${CMAKE_CURRENT_BINARY_DIR}/${name}_tests.cu")
    file(CONFIGURE OUTPUT "${file}" CONTENT "${headers}${tests}" @ONLY)
    set_property(
      SOURCE "${file}"
      PROPERTY INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/${folder}"
    )
    list(APPEND ${list} "${file}")
  endforeach()
  set(${list} ${${list}} PARENT_SCOPE)
endfunction()
