include(merge.cmake)

function(_cdp_add_catch_tests label)
  add_executable(cdp-${label}-tests ${ARGN})
  target_link_libraries(cdp-${label}-tests PRIVATE Catch2::Catch2WithMain cdp_warnings)
  cdp_add_test(cdp-${label}-tests PREFIX "${label}/" PROPERTIES LABELS ${label})
endfunction()

# Those with the hidden tag [.<tag>], which a run of the whole program leaves out. Properties follow.
function(_cdp_add_hidden_tests label tag)
  cdp_add_test(cdp-${label}-tests FILTER "[${tag}]" PREFIX "${label}/" PROPERTIES LABELS ${label} ${ARGN})
endfunction()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
include(CheckLinkerFlag)
check_linker_flag(CXX "${sanitizers}" CDP_HAS_SANITIZERS)
if(NOT CDP_HAS_SANITIZERS)
  message(WARNING "cdpkit: the compiler lacks libasan or libubsan, so the tests run without")
  set(sanitizers "")
endif()

# _cdp_add_layers_test(<name> <root> [<property> <value>]...)
function(_cdp_add_layers_test name root)
  add_test(
    NAME "layers/${name}"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" -P "${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake"
  )
  set_tests_properties("layers/${name}" PROPERTIES LABELS host ${ARGN})
endfunction()

_cdp_add_layers_test("each header keeps to its layer" "${PROJECT_SOURCE_DIR}")
set(wrong "${CMAKE_CURRENT_BINARY_DIR}/wrong_layers")
file(WRITE "${wrong}/kernels/include/cdp/public.cuh" "\n#include <cdp/detail/verbs/b.cuh>\n")
file(
  WRITE "${wrong}/kernels/include/cdp/detail/queue/a.cuh"
  "\n#include <cdp/public.cuh>\n asm(\"exit\")\n"
)
file(WRITE "${wrong}/kernels/include/cdp/detail/verbs/b.cuh" "cudaMemcpyAsync()\n")
_cdp_add_layers_test("headers that do not are named" "${wrong}" PASS_REGULAR_EXPRESSION "a.cuh names ' asm.*b.cuh names 'cudaMemcpyAsync.*a.cuh includes")

add_subdirectory(host)
add_subdirectory(device)
add_subdirectory(sim)
add_subdirectory(samples)
add_subdirectory(tutorial)
add_subdirectory(cmake)
