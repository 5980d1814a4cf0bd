add_executable(cdp-managed managed.cu)
target_link_libraries(cdp-managed PRIVATE cdp::memory cdp_sample_support)
