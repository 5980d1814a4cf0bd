add_executable(cdp-pinning pinning.cu)
target_link_libraries(cdp-pinning PRIVATE cdp::memory cdp_sample_support)
