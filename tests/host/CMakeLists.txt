_cdp_add_catch_tests(host error_test.cpp workspace_test.cpp)
target_link_libraries(cdp-host-tests PRIVATE cdp::memory)
