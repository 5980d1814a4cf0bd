_cdp_add_catch_tests(
  device
  executor_test.cu
  fault_test.cu
  launch_test.cu
  limits_test.cu
  order_test.cu
  resident_test.cu
  spawn_test.cu
  stage_test.cu
)
target_link_libraries(cdp-device-tests PRIVATE cdp::testing)
target_include_directories(cdp-device-tests PRIVATE ../../samples)

# Hidden from a run of the whole program: one loses the CUDA context, and one is judged by its output.
add_test(NAME "device/a fault outlives a sticky error" COMMAND cdp-device-tests "[sticky]")
add_test(
  NAME "device/a fault that nobody waited for is printed"
  COMMAND cdp-device-tests "[unseen]"
)
set_tests_properties(
  "device/a fault outlives a sticky error"
  "device/a fault that nobody waited for is printed"
  PROPERTIES ${catch_properties} LABELS device
)
set_tests_properties(
  "device/a fault that nobody waited for is printed"
  PROPERTIES PASS_REGULAR_EXPRESSION "destroyed before wait.*stopped with code 3"
)
