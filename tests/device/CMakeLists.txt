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
  ITEMS debugging guide host-memory migrating testing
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
