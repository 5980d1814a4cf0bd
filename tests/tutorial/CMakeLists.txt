# Each lesson against its page: the code that the page quotes, and the output that it shows.

# _cdp_add_lesson_test(<name> <label> <script> <definition>...)
function(_cdp_add_lesson_test name label script)
  add_test(
    NAME "${name}"
    COMMAND "${CMAKE_COMMAND}" ${ARGN} -P "${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake"
  )
  set_tests_properties(
    "${name}"
    PROPERTIES LABELS "tutorial;${label}" SKIP_REGULAR_EXPRESSION "Skipped: " TIMEOUT 300
  )
endfunction()

file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tutorial/*.cu")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM lesson)
  set(page "-DPAGE=${PROJECT_SOURCE_DIR}/tutorial/${lesson}.md")
  _cdp_add_lesson_test("tutorial/${lesson} is short, and its page quotes it" host check_quotes "${page}" "-DSOURCE=${source}")
  _cdp_add_lesson_test("tutorial/${lesson} prints what its page shows" device check_output "${page}" "-DPROGRAM=$<TARGET_FILE:cdp-tutorial-${lesson}>")
  if(TARGET cdp_simulated_start)
    add_executable(cdp-simulated-${lesson} "${source}")
    set_source_files_properties("${source}" PROPERTIES LANGUAGE CXX)
    target_link_libraries(cdp-simulated-${lesson} PRIVATE cdp_simulated_start cdp_simulated_machine)
    target_compile_options(cdp-simulated-${lesson} PRIVATE --include=cuda_on_cpu.hpp)
    _cdp_add_lesson_test("simulated/${lesson} prints what its page shows" simulated check_output "${page}" "-DPROGRAM=$<TARGET_FILE:cdp-simulated-${lesson}>")
  endif()
endforeach()
