set(cdp_samples_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
add_custom_target(cdp-samples)
foreach(
  sample
  hello
  staging
  bfs
  quicksort
  quadtree
  mandelbrot
  bezier
  triangles
  gather
  pipeline
  managed
  pinning
  meminfo
)
  add_subdirectory(${sample})
  add_dependencies(cdp-samples cdp-${sample})
endforeach()
