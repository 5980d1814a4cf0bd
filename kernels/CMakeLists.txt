# Headers alone, so that the device code is built for each consumer's own architectures.
add_library(cdp_headers INTERFACE)
target_include_directories(cdp_headers INTERFACE include)
target_compile_features(cdp_headers INTERFACE cxx_std_17 cuda_std_17)
