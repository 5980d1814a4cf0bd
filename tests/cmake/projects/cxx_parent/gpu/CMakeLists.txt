enable_language(CUDA)
add_library(solver ${KIND} ${SOURCES}/a.cu)
target_link_libraries(solver PRIVATE cdp::runtime)
