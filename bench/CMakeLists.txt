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
  choices/counting_baselines.cu
  jobs/multigrid_baselines.cu
  gallery/gallery_baselines.cu
  loops/loop_baselines.cu
  waves/pipeline_baselines.cu
  trees/queens_baselines.cu
  loops/reduce_baselines.cu
  programs/search_baselines.cu
  staging/stage_baselines.cu
  flat/scale_baselines.cu
  flat/scan_baselines.cu
  flat/sum_baselines.cu
  search/turning_baseline.cu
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
  choices/counting_cases.cu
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
  flat/cusparse_baseline.cpp
  flat/row_cases.cu
  flat/scan_cases.cu
  loops/heavy_cases.cu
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

set(CDP_CUSPARSE_ROOT "" CACHE PATH "Where the benchmark looks first for cuSPARSE")
set(
  places
  "${CDP_CUSPARSE_ROOT}"
  ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}
  ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES}
)
list(FILTER places EXCLUDE REGEX "/stubs$")
find_path(CDP_CUSPARSE_INCLUDE cusparse.h HINTS ${places} PATH_SUFFIXES include)
find_library(CDP_CUSPARSE_LIBRARY cusparse HINTS ${places} PATH_SUFFIXES lib)
if(CDP_CUSPARSE_INCLUDE AND CDP_CUSPARSE_LIBRARY)
  target_include_directories(cdp-bench SYSTEM PRIVATE "${CDP_CUSPARSE_INCLUDE}")
  target_link_libraries(cdp-bench PRIVATE "${CDP_CUSPARSE_LIBRARY}")
  set_source_files_properties(
    flat/cusparse_baseline.cpp
    PROPERTIES COMPILE_DEFINITIONS CDP_HAS_CUSPARSE
  )
else()
  message(STATUS "cdpkit: the benchmark's cusparse variants are left out: no cuSPARSE was found")
endif()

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
