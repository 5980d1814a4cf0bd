# The crew, built in other ways than the device tests are.

_cdp_add_case("the crew with -G" crowded LINE "target_compile_options(app PRIVATE -G)")
_cdp_add_case("the crew for sm_80, with its PTX" crowded FOR 80)
