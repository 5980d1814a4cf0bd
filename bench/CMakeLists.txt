find_package(Git QUIET)
set(commit "")
if(Git_FOUND AND EXISTS "${PROJECT_SOURCE_DIR}/.git")
  execute_process(
    COMMAND "${GIT_EXECUTABLE}" describe --always --dirty
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    OUTPUT_VARIABLE commit
    OUTPUT_STRIP_TRAILING_WHITESPACE
    ERROR_QUIET
  )
endif()
if(EXISTS "${PROJECT_SOURCE_DIR}/.git/logs/HEAD")
  set_property(
    DIRECTORY
    APPEND
    PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/.git/logs/HEAD"
  )
endif()
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS "CDP_COMMIT=\"${commit}\"")

# The baselines that launch nothing from the device are built as their users would build them:
# as whole programs, which relocatable device code could only slow down.
add_library(
  cdp_bench_baselines
  STATIC
  search/bfs_baselines.cu
  jobs/build_baselines.cu
  programs/cg_baselines.cu
  jobs/cores_baselines.cu
  jobs/multigrid_baselines.cu
  gallery/gallery_baselines.cu
  loops/loop_baselines.cu
  waves/pipeline_baselines.cu
  trees/queens_baselines.cu
  loops/reduce_baselines.cu
  programs/search_baselines.cu
  staging/stage_baselines.cu
)
target_include_directories(cdp_bench_baselines PRIVATE ../samples)
target_link_libraries(cdp_bench_baselines PRIVATE cdp::memory cdp_warnings)

add_executable(
  cdp-bench
  main.cpp
  common/measure.cpp
  search/bfs_cases.cu
  jobs/block_cases.cu
  waves/cost_cases.cu
  jobs/job_cases.cu
  gallery/gallery_cases.cu
  loops/loop_cases.cu
  loops/loop_raw_cdp.cu
  gallery/mandelbrot_raw_cdp.cu
  host/pinning_cases.cu
  waves/pipeline_cases.cu
  programs/program_cases.cu
  gallery/quadtree_raw_cdp.cu
  host/read_cases.cpp
  loops/reduce_cases.cu
  staging/stage_cases.cu
  staging/stage_raw_cdp.cu
  waves/sweep_cases.cu
  common/tracing.cu
  trees/cpu_baselines.cpp
  trees/tree_cases.cu
)
target_link_libraries(
  cdp-bench
  PRIVATE cdp::cdp cdp_bench_baselines cdp_sample_support CLI11::CLI11 nlohmann_json::nlohmann_json
)
# The multigrid program recurses.
target_link_options(cdp-bench PRIVATE "$<DEVICE_LINK:-Xnvlink=--suppress-stack-size-warning>")

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  target_link_libraries(cdp-bench PRIVATE OpenMP::OpenMP_CXX)
else()
  message(STATUS "cdpkit: the benchmark's cpu variants are left out: no OpenMP was found")
  set_source_files_properties(
    trees/cpu_baselines.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-unknown-pragmas>
  )
endif()
