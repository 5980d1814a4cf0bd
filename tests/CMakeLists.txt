include("${Catch2_MODULE_DIR}/Catch.cmake")

# Not by Catch2's exit status for a skip, 4: in 3.6, four failed assertions give that too.
set(catch_properties SKIP_REGULAR_EXPRESSION "test cases: 1 . 1 skipped" TIMEOUT 300)

function(_cdp_add_catch_tests label)
  add_executable(cdp-${label}-tests ${ARGN})
  target_link_libraries(cdp-${label}-tests PRIVATE Catch2::Catch2WithMain cdp_warnings)
  catch_discover_tests(cdp-${label}-tests TEST_PREFIX "${label}/" PROPERTIES ${catch_properties} LABELS ${label})
endfunction()

# Those with the hidden tag [.<tag>], which a run of the whole program leaves out. Properties follow.
function(_cdp_add_hidden_tests label tag)
  catch_discover_tests(cdp-${label}-tests TEST_SPEC "[${tag}]" TEST_PREFIX "${label}/" PROPERTIES ${catch_properties} LABELS ${label} ${ARGN})
endfunction()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
include(CheckLinkerFlag)
check_linker_flag(CXX "${sanitizers}" CDP_HAS_SANITIZERS)
if(NOT CDP_HAS_SANITIZERS)
  message(WARNING "cdpkit: the compiler lacks libasan or libubsan, so the tests run without")
  set(sanitizers "")
endif()

add_subdirectory(host)
add_subdirectory(device)
add_subdirectory(samples)
add_subdirectory(cmake)
