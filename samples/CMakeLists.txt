add_subdirectory(hello)
add_subdirectory(staging)
add_subdirectory(bfs)

add_custom_target(cdp-samples DEPENDS cdp-hello cdp-staging cdp-bfs)
