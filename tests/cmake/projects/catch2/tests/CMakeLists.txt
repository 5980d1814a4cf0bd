find_package(Catch2 3.3 REQUIRED)
add_executable(tests tests.cu)
target_link_libraries(tests PRIVATE cdp::testing)
add_custom_command(TARGET tests POST_BUILD COMMAND tests --list-tests)
