add_executable(cdp-meminfo meminfo.cu)
target_link_libraries(cdp-meminfo PRIVATE cdp::memory cdp_sample_support)
