_cdp_add_catch_tests(
  device
  arguments_test.cu
  blocks_test.cu
  buffers_test.cu
  cub_test.cu
  executor_test.cu
  fault_test.cu
  fill_test.cu
  graph_test.cu
  guide_test.cu
  harness_test.cu
  launch_test.cu
  limits_test.cu
  manual_test.cu
  memory_test.cu
  migration_test.cu
  nvtx_listener.cpp
  order_test.cu
  property_test.cu
  reduce_test.cu
  resident_test.cu
  scale_test.cu
  sequence_test.cu
  small_gpu_test.cu
  spawn_test.cu
  stage_2d_test.cu
  stage_test.cu
  stop_test.cu
  strict_test.cu
  trace_test.cu
  verb_fault_test.cu
)
target_link_libraries(cdp-device-tests PRIVATE cdp::testing)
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

_cdp_add_hidden_tests(device alone RUN_SERIAL ON)
_cdp_add_hidden_tests(device unseen PASS_REGULAR_EXPRESSION "destroyed before wait.*stopped with code 3")
