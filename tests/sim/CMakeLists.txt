# The device tests, built by the host compiler for a simulated GPU; see docs/simulator.md.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(lacks "g++ on Linux")
else()
  _cdp_provide_library(boost_context 1.74 CONDA "libboost=1.84;libboost-devel=1.84;libboost-headers=1.84" OPTIONAL)
  if(NOT TARGET Boost::context)
    set(lacks "Boost.Context")
  endif()
endif()
if(lacks)
  add_test(
    NAME simulated/all
    COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: the simulator needs ${lacks}."
  )
  set_tests_properties(
    simulated/all
    PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped: " LABELS simulated
  )
  return()
endif()
find_package(Threads REQUIRED)

set(
  machine
  blocks.cpp
  device_facts.cpp
  fibers.cpp
  grids.cpp
  memory.cpp
  order.cpp
  reports.cpp
  streams.cpp
)

# _cdp_add_simulated_tests(<label> <flags for all> <flags for the tests> <source>...)
function(_cdp_add_simulated_tests label flags test_flags)
  add_library(cdp_${label}_machine OBJECT ${machine})
  # Reports and lanes' paths need frame pointers, and a seed replays only at fixed addresses.
  target_compile_options(
    cdp_${label}_machine
    PUBLIC ${flags} -g1 -fno-omit-frame-pointer -fno-optimize-sibling-calls -fno-pie
    PRIVATE -O2
  )
  target_compile_features(cdp_${label}_machine PUBLIC cxx_std_17)
  target_compile_definitions(cdp_${label}_machine PUBLIC NVTX_DISABLE)
  target_include_directories(
    cdp_${label}_machine
    PUBLIC include ../../kernels/include ../../host/include ../../samples
  )
  target_include_directories(
    cdp_${label}_machine
    SYSTEM
    PUBLIC ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}
  )
  target_link_libraries(
    cdp_${label}_machine
    PUBLIC Threads::Threads
    PRIVATE Boost::context cdp_warnings
  )
  target_link_options(
    cdp_${label}_machine
    PUBLIC ${flags} -no-pie "LINKER:--wrap=dlopen,--wrap=dlsym"
  )
  _cdp_add_simulated_program(cdp-${label}-tests ${label} "${test_flags}" ${ARGN})
endfunction()

set_source_files_properties(main.cpp runtime.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# Gives a target, and those that link it, what compiles CUDA sources for the simulator.
function(_cdp_compile_for_simulator target label test_flags)
  target_sources(${target} PRIVATE runtime.cpp)
  target_compile_definitions(${target} PUBLIC CDP_DETAIL_HAS_RUNTIME)
  # nvcc has checked these sources for warnings, and assumes no strict aliasing.
  target_compile_options(${target} PUBLIC ${test_flags} -fno-strict-aliasing -w -Wno-psabi)
  target_link_libraries(${target} PRIVATE cdp_${label}_machine)
endfunction()

function(_cdp_add_simulated_program program label test_flags)
  add_executable(${program} ${ARGN} main.cpp)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  _cdp_compile_for_simulator(${program} ${label} "${test_flags}")
  target_precompile_headers(
    ${program}
    PRIVATE
      include/cuda_on_cpu.hpp
      <cdp/cdp.cuh>
      <catch2/catch_test_macros.hpp>
      <catch2/generators/catch_generators.hpp>
      <catch2/matchers/catch_matchers_string.hpp>
  )
  target_link_libraries(${program} PRIVATE Catch2::Catch2)
  cdp_add_test(${program} FILTER "~[real-gpu]~[.]" PREFIX "${label}/" PROPERTIES LABELS simulated)
endfunction()

set(core faults/fault_test.cu faults/stop_test.cu verbs/stage_test.cu waves/property_test.cu)
set(
  rest
  maps/forms_test.cu
  maps/look_back_test.cu
  maps/rows_test.cu
  verbs/arena_test.cu
  verbs/bins_test.cu
  verbs/extent_test.cu
  blocks/handle_test.cu
  blocks/primer_test.cu
  blocks/task_scratch_test.cu
  programs/team_stream_test.cu
  executor/executor_test.cu
  executor/trace_test.cu
  faults/limits_test.cu
  faults/strict_test.cu
  faults/verb_fault_test.cu
  programs/program_fault_test.cu
  programs/synchronize_test.cu
  programs/team_test.cu
  trees/ending_test.cu
  trees/shapes_test.cu
  trees/tasks_test.cu
  verbs/arguments_test.cu
  verbs/blocks_test.cu
  verbs/fill_test.cu
  verbs/launch_test.cu
  verbs/memory_test.cu
  verbs/reduce_test.cu
  verbs/sequence_test.cu
  verbs/spawn_test.cu
  verbs/stage_2d_test.cu
  waves/direct_test.cu
  waves/order_test.cu
  waves/progress_test.cu
  waves/resident_test.cu
  waves/root_fork_test.cu
)
list(TRANSFORM core PREPEND ../device/)
list(TRANSFORM rest PREPEND ../device/)

set(watched -O1 -fsanitize=thread --param=tsan-instrument-func-entry-exit=0)
if(CDP_PLANTED)
  # For plant_bugs.py, which builds it again for each bug.
  _cdp_add_simulated_tests(planted "" "${watched}" ../device/maps/look_back_test.cu ../device/programs/team_test.cu ../device/trees/shapes_test.cu ../device/waves/direct_test.cu ../device/waves/property_test.cu ../device/waves/root_fork_test.cu)
  return()
elseif(CDP_COVERAGE)
  set(watched -O0 --coverage)
endif()
set(all ${core} ${rest})
_cdp_merge_sources(all ../device/blocks ../device/faults ../device/maps ../device/programs ../device/verbs ../device/waves)
_cdp_add_simulated_tests(simulated "" "${watched}" ${all} simulator_test.cpp)
if(CDP_COVERAGE)
  target_link_options(cdp-simulated-tests PRIVATE --coverage)
  return()
endif()

# A program of its own: the host's linker would merge its inline functions with the others'.
_cdp_add_simulated_program(cdp-simulated-launch-tests simulated "${watched}" ../device/waves/launch_every_wave_test.cu)
target_compile_definitions(cdp-simulated-launch-tests PRIVATE CDP_LAUNCH_EVERY_WAVE)

# For a program with a main of its own, such as a lesson. It also links the machine.
add_library(cdp_simulated_start OBJECT own_main.cpp)
_cdp_compile_for_simulator(cdp_simulated_start simulated "${watched}")
target_link_libraries(cdp_simulated_start PRIVATE Boost::context)

set(race "Data race: thread 32 .* reads global memory that thread 0 .*simulator_test.cpp")
set(deadlock "Deadlock.*at a block.s barrier.*simulator_test.cpp")
set(livelock "Livelock.*wait_for_all_blocks")
set(overflow "The launch pool has overflowed")
foreach(report IN ITEMS race deadlock livelock overflow)
  _cdp_add_hidden_tests(simulated ${report} PASS_REGULAR_EXPRESSION "${${report}}.*CDP_SIM_SEED=")
endforeach()

if(sanitizers)
  _cdp_add_simulated_tests(simulated-asan "${sanitizers}" -O1 ${core})
endif()
