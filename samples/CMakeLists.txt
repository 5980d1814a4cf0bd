set(cdp_samples_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
set(CDP_HEADER_ONLY ON) # Each has one CUDA file, and all are built together.
add_custom_target(cdp-samples)
foreach(
  sample
  hello
  staging
  bfs
  cg
  sssp
  multigrid
  spgemm
  bvh
  cores
  queens
  cliques
  quadrature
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

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_subdirectory(mpi)
  add_dependencies(cdp-samples cdp-mpi)
else()
  message(STATUS "cdpkit: cdp-mpi is left out: no MPI was found")
endif()
