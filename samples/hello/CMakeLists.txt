add_executable(cdp-hello hello.cu)
target_link_libraries(cdp-hello PRIVATE cdp::cdp cdp_sample_support)
