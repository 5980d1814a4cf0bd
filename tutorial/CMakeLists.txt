# The lessons, as part of cdpkit's own build. README.md shows how to build one by itself.
set(CDP_HEADER_ONLY ON) # Each has one CUDA file, and all are built together.
file(GLOB sources CONFIGURE_DEPENDS *.cu)
add_custom_target(cdp-tutorial)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM lesson)
  add_executable(cdp-tutorial-${lesson} ${source})
  target_link_libraries(cdp-tutorial-${lesson} PRIVATE cdp::cdp cdp_warnings)
  add_dependencies(cdp-tutorial cdp-tutorial-${lesson})
endforeach()
