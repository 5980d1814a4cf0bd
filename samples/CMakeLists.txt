add_custom_target(cdp-samples)
foreach(
  sample
  IN
  ITEMS hello staging bfs managed pinning meminfo
)
  add_subdirectory(${sample})
  add_dependencies(cdp-samples cdp-${sample})
endforeach()
