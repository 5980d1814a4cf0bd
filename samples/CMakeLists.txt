set(cdp_samples_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
set(
  gallery
  quicksort
  quadtree
  mandelbrot
  bezier
  triangles
  gather
  pipeline
)

add_custom_target(cdp-samples)
foreach(
  sample
  hello
  staging
  bfs
  ${gallery}
  managed
  pinning
  meminfo
)
  add_subdirectory(${sample})
  add_dependencies(cdp-samples cdp-${sample})
endforeach()
