add_executable(cdp-bfs main.cu)
target_link_libraries(cdp-bfs PRIVATE cdp::cdp cdp_sample_support)
