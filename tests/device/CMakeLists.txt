set(
  sources
  maps/forms_test.cu
  maps/look_back_test.cu
  maps/rows_test.cu
  verbs/arena_test.cu
  verbs/bins_test.cu
  verbs/extent_test.cu
  blocks/handle_test.cu
  blocks/primer_test.cu
  blocks/task_scratch_test.cu
  programs/team_stream_test.cu
  verbs/arguments_test.cu
  verbs/blocks_test.cu
  executor/buffers_test.cu
  verbs/cub_test.cu
  waves/direct_test.cu
  executor/executor_test.cu
  faults/fault_test.cu
  verbs/fill_test.cu
  executor/graph_test.cu
  docs/guide_test.cu
  executor/harness_test.cu
  verbs/launch_test.cu
  faults/limits_test.cu
  docs/manual_test.cu
  verbs/memory_test.cu
  docs/migration_test.cu
  waves/neighbours_test.cu
  executor/nvtx_listener.cpp
  waves/order_test.cu
  programs/program_fault_test.cu
  waves/progress_test.cu
  waves/property_test.cu
  verbs/reduce_test.cu
  waves/resident_test.cu
  waves/root_fork_test.cu
  waves/scale_test.cu
  verbs/sequence_test.cu
  waves/small_gpu_test.cu
  verbs/spawn_test.cu
  verbs/stage_2d_test.cu
  verbs/stage_test.cu
  faults/stop_test.cu
  faults/strict_test.cu
  programs/synchronize_test.cu
  programs/team_test.cu
  executor/trace_test.cu
  trees/ending_test.cu
  trees/shapes_test.cu
  trees/tasks_test.cu
  faults/verb_fault_test.cu
)
_cdp_merge_sources(sources blocks executor faults maps programs trees verbs waves)
_cdp_add_catch_tests(device ${sources} waves/launch_every_wave_test.cu)
set_source_files_properties(
  waves/launch_every_wave_test.cu
  PROPERTIES COMPILE_DEFINITIONS CDP_LAUNCH_EVERY_WAVE
)
target_link_libraries(cdp-device-tests PRIVATE cdp::testing)
# Some programs recurse.
target_link_options(
  cdp-device-tests
  PRIVATE "$<DEVICE_LINK:-Xnvlink=--suppress-stack-size-warning>"
)
target_include_directories(cdp-device-tests PRIVATE ../../samples "${CMAKE_CURRENT_BINARY_DIR}")

include(../snippets.cmake)
foreach(
  page
  IN
  ITEMS debugging guide host-memory migrating modules testing
)
  string(MAKE_C_IDENTIFIER ${page} name)
  _cdp_extract_snippets("${PROJECT_SOURCE_DIR}/docs/${page}.md" "${CMAKE_CURRENT_BINARY_DIR}/${name}_snippets.cuh" cpp)
endforeach()
_cdp_extract_snippets("${PROJECT_SOURCE_DIR}/docs/migrating.md" "${CMAKE_CURRENT_BINARY_DIR}/waiting_snippets.cuh" cuda)

cdp_add_test(
  cdp-device-tests
  FILTER "[blocking]"
  PREFIX "launch-blocking/"
  PROPERTIES LABELS device ENVIRONMENT CUDA_LAUNCH_BLOCKING=1
)
_cdp_add_hidden_tests(device alone RUN_SERIAL ON)
_cdp_add_hidden_tests(device unseen PASS_REGULAR_EXPRESSION "destroyed before wait.*stopped with code 3")

# A program of its own, since a toolkit may come without these two libraries.
find_package(CUDAToolkit QUIET)
find_library(CDP_NVJITLINK_LIBRARY nvJitLink HINTS "${CUDAToolkit_LIBRARY_DIR}")
if(
  CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8
  OR NOT TARGET CUDA::nvrtc
  OR NOT CDP_NVJITLINK_LIBRARY
)
  add_test(
    NAME module/all
    COMMAND
      "${CMAKE_COMMAND}" -E echo "Skipped: modules need NVRTC and nvJitLink of CUDA 12.8 or later."
  )
  set_tests_properties(module/all PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped: " LABELS module)
  return()
endif()
_cdp_add_catch_tests(module docs/modules_test.cu)
target_link_libraries(cdp-module-tests PRIVATE cdp::testing CUDA::nvrtc "${CDP_NVJITLINK_LIBRARY}")
target_include_directories(cdp-module-tests PRIVATE ../../samples "${CMAKE_CURRENT_BINARY_DIR}")
list(GET CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES 0 toolkit)
target_compile_definitions(
  cdp-module-tests
  PRIVATE
    "CDP_HEADERS=\"${PROJECT_SOURCE_DIR}/kernels/include\""
    "CDP_TOOLKIT_HEADERS=\"${toolkit}\""
    "CDP_CUDADEVRT=\"$<TARGET_FILE:cdp::detail::cudadevrt>\""
)
