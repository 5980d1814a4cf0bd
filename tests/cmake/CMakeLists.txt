# Each folder is a user's project that adds cdpkit with add_subdirectory.

# _cdp_add_project_test(<name> <folder> [FAILS_AT <configure|build> WITH <regex>] [OPTIONS <option>...])
function(_cdp_add_project_test name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "FAILS_AT;WITH" "OPTIONS")
  string(MAKE_C_IDENTIFIER "${name}" build)
  list(JOIN CMAKE_CUDA_ARCHITECTURES "$<SEMICOLON>" architectures)
  list(JOIN arg_OPTIONS "$<SEMICOLON>" options)
  add_test(
    NAME "cmake/${name}"
    COMMAND
      "${CMAKE_COMMAND}" "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${folder}"
      "-DBUILD=${CMAKE_CURRENT_BINARY_DIR}/${build}" "-DCDPKIT=${PROJECT_SOURCE_DIR}"
      "-DGENERATOR=${CMAKE_GENERATOR}" "-DCXX=${CMAKE_CXX_COMPILER}" "-DNVCC=${CMAKE_CUDA_COMPILER}"
      "-DARCHITECTURES=${architectures}" "-DOPTIONS=${options}" "-DFAILS_AT=${arg_FAILS_AT}"
      "-DMESSAGE=${arg_WITH}" -P "${CMAKE_CURRENT_SOURCE_DIR}/build_project.cmake"
  )
  set_tests_properties(
    "cmake/${name}"
    PROPERTIES LABELS cmake TIMEOUT 600 FIXTURES_SETUP ${build}
  )
  if(arg_FAILS_AT)
    return()
  endif()

  add_test(
    NAME "cmake/${name}, on the GPU"
    COMMAND
      "${CMAKE_COMMAND}" "-DPROBE=$<TARGET_FILE:cdp-hello>"
      "-DPROGRAM=${CMAKE_CURRENT_BINARY_DIR}/${build}/app" -P
      "${CMAKE_CURRENT_SOURCE_DIR}/run_on_gpu.cmake"
  )
  set_tests_properties(
    "cmake/${name}, on the GPU"
    PROPERTIES
      LABELS cmake
      TIMEOUT 120
      FIXTURES_REQUIRED ${build}
      SKIP_REGULAR_EXPRESSION "Skipped: no GPU"
  )
endfunction()

_cdp_add_project_test("the README's example" readme)
_cdp_add_project_test("raw code on cdp::runtime alone" raw)
_cdp_add_project_test("static and shared libraries in a C++ program" libraries)
_cdp_add_project_test("a library built for an older architecture" mixed)

_cdp_add_project_test(
  "a virtual architecture alone is refused" architectures
  OPTIONS -DAPP=90-virtual -DSOLVER=90
  FAILS_AT configure WITH "'app' has CUDA_ARCHITECTURES .90-virtual., which names no physical.*-DCMAKE_CUDA_ARCHITECTURES=90"
)
_cdp_add_project_test(
  "a library with architectures OFF is refused" architectures
  OPTIONS -DAPP=90 -DSOLVER=OFF
  FAILS_AT configure WITH "'solver' has CUDA_ARCHITECTURES .OFF., which names no physical"
)

_cdp_add_project_test(
  "bad bodies are refused in plain sentences" bodies
  FAILS_AT build WITH "may not capture a cdp::context.*at most 256 bytes.*callable on a const object"
)
_cdp_add_project_test(
  "the headers refuse a build that is not separable" bodies
  OPTIONS -DLINKS=cdp::memory
  FAILS_AT build WITH "needs relocatable device code: link cdp::cdp"
)
