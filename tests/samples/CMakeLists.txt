_cdp_add_catch_tests(samples doctor_program_test.cpp graph_test.cpp programs_test.cpp reader_test.cpp)
target_link_libraries(cdp-samples-tests PRIVATE cdp_sample_support nlohmann_json::nlohmann_json)
target_compile_definitions(
  cdp-samples-tests
  PRIVATE "CDP_SAMPLE_DIR=\"$<TARGET_FILE_DIR:cdp-bfs>\""
)
add_dependencies(cdp-samples-tests cdp-samples cdp-doctor)
