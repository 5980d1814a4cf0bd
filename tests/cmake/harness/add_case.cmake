# _cdp_add_case(<name> <project> [<option>...])
#
# Adds a test that copies projects/<project>, configures and builds it, and another that runs its
# `app` on the GPU. The project finds this repository in CDPKIT, and sources/ in SOURCES. It may
# have an on_host.cmake, to run after the build, and an on_gpu.cmake, to run in place of `app`.
#
#   OPTIONS <argument>...   for the configure step
#   ENVIRONMENT <n=v>...    for every step
#   LINE <code>             runs at the end of the project's top CMakeLists.txt
#   FOR <architecture>...   in place of this build's architectures; `unset` gives none
#   FRESH                   detects the compilers anew, and does not start from a shared cache
#   PREPARE <step>...       scripts in harness/prepare/ to run first
#   SKIP <reason>           skips visibly, unless the reason is empty
#
# What must happen:
#   REFUSED <regex>         the configure step fails with this; if the message ends in a CMake
#                           command, adding that command must then mend the project
#   WARNS <regex>           the configure step succeeds with this warning; otherwise it has none
#   BUILD_FAILS <regex>
#   EVERY_ASSERTION         and with the message of every static_assert in the headers
#   LINKED <file>:<parts>...  these files alone are device-linked, and have those parts' kernels for
#                           each architecture: `app:ab` for a.cu and b.cu
#   COMMANDS_MATCH <regex>  in the build's commands
#   ONLY <configure|build>  stops after that step
include_guard(GLOBAL)

set(harness "${CMAKE_CURRENT_LIST_DIR}")
cmake_path(SET repository NORMALIZE "${harness}/../../..")
cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH nvcc_folder)
string(REGEX MATCH "^[0-9]+" toolkit "${CMAKE_CUDA_COMPILER_VERSION}")
find_program(
  cuobjdump
  cuobjdump
  PATHS "${nvcc_folder}" "${repository}/.deps/cuobjdump-${toolkit}/bin"
  NO_DEFAULT_PATH
  NO_CACHE
)
if(NOT cuobjdump)
  message(STATUS "cdpkit: no cuobjdump of CUDA ${toolkit}, so no test looks inside programs")
endif()
set(flags FRESH EVERY_ASSERTION)
set(
  values
  LINE
  SKIP
  REFUSED
  WARNS
  BUILD_FAILS
  COMMANDS_MATCH
  ONLY
)
set(
  lists
  OPTIONS
  ENVIRONMENT
  FOR
  PREPARE
  LINKED
)

function(_cdp_add_case name project)
  cmake_parse_arguments(PARSE_ARGV 2 case "${flags}" "${values}" "${lists}")
  if(case_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "The case '${name}' has unknown arguments: ${case_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED case_FOR)
    set(case_FOR "${CMAKE_CUDA_ARCHITECTURES}")
  endif()
  string(MAKE_C_IDENTIFIER "${name}" id)
  set(case_PROJECT ${project})
  set(case_FOLDER "${CMAKE_CURRENT_BINARY_DIR}/cases/${id}")
  set(case_SEED "${CMAKE_CURRENT_BINARY_DIR}/cases/the_compilers_are_detected")
  set(case_GENERATOR "${CMAKE_GENERATOR}")
  set(case_CXX "${CMAKE_CXX_COMPILER}")
  set(case_NVCC "${CMAKE_CUDA_COMPILER}")
  set(case_CUOBJDUMP "${cuobjdump}")

  # In a file, because a command line would not keep the semicolons and brackets.
  set(settings "")
  foreach(
    key
    IN
    LISTS flags values lists
    ITEMS PROJECT FOLDER SEED GENERATOR CXX NVCC CUOBJDUMP
  )
    string(APPEND settings "set(${key} [==[${case_${key}}]==])\n")
  endforeach()
  file(WRITE "${case_FOLDER}.cmake" "${settings}")

  set(needs the_compilers_are_detected)
  if(case_FRESH)
    set(needs "")
  endif()
  _cdp_add_script_test("${name}" run_case FIXTURES_SETUP ${id} FIXTURES_REQUIRED "${needs}")
  if(NOT case_REFUSED AND NOT case_BUILD_FAILS AND NOT case_ONLY)
    _cdp_add_script_test("${name}, on the GPU" run_on_gpu FIXTURES_REQUIRED ${id})
  endif()
endfunction()

function(_cdp_add_script_test name script)
  add_test(
    NAME "cmake/${name}"
    COMMAND "${CMAKE_COMMAND}" "-DCASE=${case_FOLDER}.cmake" -P "${harness}/${script}.cmake"
  )
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "FIXTURES_SETUP;FIXTURES_REQUIRED" "")
  set_tests_properties(
    "cmake/${name}"
    PROPERTIES
      LABELS "cmake;${group}"
      TIMEOUT 600
      SKIP_REGULAR_EXPRESSION "^Skipped: "
      FIXTURES_SETUP "${arg_FIXTURES_SETUP}"
      FIXTURES_REQUIRED "${arg_FIXTURES_REQUIRED}"
  )
endfunction()

# Detection takes most of a case's time, so the others start from this one's cache.
_cdp_add_case("the compilers are detected" empty FRESH ONLY configure)
