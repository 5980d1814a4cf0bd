# Projects that must stop, with a message that names the target, the cause and the remedy.

# The `solver` project, for sm_90, with one more line.
function(_cdp_refuses name line message)
  _cdp_add_case("refuses ${name}" solver FOR 90 LINE "${line}" REFUSED "${message}" ${ARGN})
endfunction()

function(_cdp_refuses_property target property value message)
  _cdp_refuses(
    "${property} ${value} on ${target}"
    "set_target_properties(${target} PROPERTIES ${property} \"${value}\")"
    "${message}"
  )
endfunction()

# Architectures

_cdp_refuses_property(app CUDA_ARCHITECTURES 90-virtual "'app' has CUDA_ARCHITECTURES .90-virtual., which names no physical")
_cdp_refuses_property(solver CUDA_ARCHITECTURES OFF "'solver' has CUDA_ARCHITECTURES .OFF., which names no physical")
_cdp_refuses_property(solver CUDA_ARCHITECTURES 9.0 "'solver' has CUDA_ARCHITECTURES .9.0., but '9.0' is no architecture")
_cdp_refuses_property(solver CUDA_ARCHITECTURES 990 "'solver' has .*nvcc [0-9.]+ does not know sm_990")
_cdp_refuses(
  "native with no GPU" "set_target_properties(app PROPERTIES CUDA_ARCHITECTURES native)"
  "'app' has CUDA_ARCHITECTURES .native., but this machine has no GPU"
  FRESH ENVIRONMENT CUDA_VISIBLE_DEVICES=-1
)
# The cudadevrt of CUDA 12.0 and 13.0 lacks sm_87, and that of 13.2 has it.
execute_process(
  COMMAND
    "${CMAKE_CUDA_COMPILER}" -arch=sm_87 -rdc=true -dlink
    "${repository}/cmake/detail/toolkit/trial.cu" -lcudadevrt -o sm_87.o
  WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
  RESULT_VARIABLE lacks_87
  OUTPUT_QUIET
  ERROR_QUIET
)
if(lacks_87)
  _cdp_add_case(
    "refuses an architecture that cudadevrt lacks" program
  FOR 80 87 REFUSED "'app' has .*the cudadevrt of CUDA [0-9.]+ has no code for sm_87.*CUDA_ARCHITECTURES 80\\)"
  )
  _cdp_add_case(
    "refuses all, and lists what can be linked" program
  FOR all REFUSED "'app' has CUDA_ARCHITECTURES .all., but the cudadevrt .*sm_87.*86-real;89-real"
  )
else()
  _cdp_add_case("accepts an architecture that only later toolkits have" program FOR 80 87 ONLY build)
endif()
_cdp_add_case(
  "refuses cdp::cdp before sm_70" consumer
  FOR 90 OPTIONS -DROUTE=subdirectory
  LINE "set_target_properties(app PROPERTIES CUDA_ARCHITECTURES \"61;90\")"
  REFUSED "'app' has .*cdp::cdp needs sm_70 or later, which rules out sm_61"
)

_cdp_add_case(
  "refuses a package's OFF with no flags, and names the package" after_torch
  FOR 90 REFUSED "'solver' has CUDA_ARCHITECTURES .OFF.*find_package\\(Torch\\) overrides -DCMAKE_CUDA_ARCHITECTURES"
  LINE "set_target_properties(app PROPERTIES CUDA_ARCHITECTURES 90)"
)
_cdp_add_case(
  "refuses a package's architecture, and names the package's list" after_torch
  FOR 90 OPTIONS -DTORCH_CUDA_ARCH_LIST=99.0
  REFUSED "'solver' has architectures from flags, .*does not know sm_990.*-DTORCH_CUDA_ARCH_LIST="
)
_cdp_refuses(
  "flags for PTX alone"
  [[
    set_target_properties(solver PROPERTIES CUDA_ARCHITECTURES OFF)
    string(APPEND CMAKE_CUDA_FLAGS " -arch=compute_90")
  ]]
  "'solver' has .*names no physical.*setting of its own, which overrides -DCMAKE_CUDA_ARCHITECTURES"
)
_cdp_add_case(
  "refuses a prebuilt library that a flag's architecture would drop" prebuilt
  FOR 90 OPTIONS -DARCHITECTURE=90
  LINE [[string(APPEND CMAKE_CUDA_FLAGS " --generate-code=arch=compute_80,code=[compute_80,sm_80]")]]
  REFUSED "'app' is device-linked for sm_80.*Remove the -gencode or -arch flag for sm_80"
)

# Libraries that the linker would leave out

set(dropped "so the linker would drop its kernels")
_cdp_refuses_property(app CUDA_ARCHITECTURES 80 "'app' is device-linked for sm_80, but its static library 'solver' is built only for .90., ${dropped}")
_cdp_refuses_property(solver CUDA_ARCHITECTURES 80-real "'app' is device-linked for sm_90, but .* 'solver' is built only for .80-real., ${dropped}")
_cdp_add_case(
  "refuses an uncovered library behind another" statics
  FOR 80 90 LINE "set_target_properties(first PROPERTIES CUDA_ARCHITECTURES 90)"
  REFUSED "'app' is device-linked for sm_80, but its static library 'first'"
)
_cdp_add_case(
  "refuses an uncovered library behind an expression" indirect
  FOR 80 LINE "set_target_properties(whole PROPERTIES CUDA_ARCHITECTURES 90)"
  REFUSED "'app' is device-linked for sm_80, but its static library 'whole'"
)
_cdp_add_case(
  "refuses an uncovered object library" objects
  FOR 80 LINE "set_target_properties(wrapped PROPERTIES CUDA_ARCHITECTURES 90)"
  REFUSED "'wrapper' is device-linked for sm_80, but its object library 'wrapped'"
)
_cdp_add_case(
  "refuses an uncovered prebuilt library" prebuilt
  FOR 80 OPTIONS -DARCHITECTURE=90 REFUSED "'app' is device-linked for sm_80.*Rebuild 'prebuilt' with 80"
)
_cdp_refuses(
  "an uncovered separable library that does not link cdpkit"
  [[
    add_library(helper STATIC ${SOURCES}/b.cu)
    set_target_properties(helper PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 80-real)
    target_link_libraries(app PRIVATE helper)
  ]]
  "'app' is device-linked for sm_90, but its static library 'helper'"
)
_cdp_refuses(
  "LTO code in a link without LTO"
  "set_target_properties(solver PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON CUDA_ARCHITECTURES 90-real)"
  "'app' is device-linked without LTO, but for sm_90 its static library 'solver' has only LTO code"
  SKIP "${lacks_lto}"
)
_cdp_refuses(
  "device LTO in a toolkit without it"
  "set_target_properties(app PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)"
  "'app' has INTERPROCEDURAL_OPTIMIZATION, .*cannot link that: nvlink fatal"
  SKIP "${has_lto}"
)
_cdp_add_case(
  "refuses held objects without cdp_enable" target_objects
  REFUSED "'holder' holds the objects of 'kernels'.*cdp_enable\\(holder\\)"
)

# Flags and properties

_cdp_refuses_property(solver CUDA_SEPARABLE_COMPILATION OFF "'solver' has CUDA_SEPARABLE_COMPILATION OFF")
_cdp_refuses_property(app CUDA_RUNTIME_LIBRARY None "'app' has CUDA_RUNTIME_LIBRARY None")
_cdp_refuses_property(app CUDA_RESOLVE_DEVICE_SYMBOLS OFF "'app' has CUDA_RESOLVE_DEVICE_SYMBOLS OFF, so nothing would device-link the code of 'solver'")
_cdp_refuses(
  "-rdc=false in an expression"
  "target_compile_options(solver PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-O2 -rdc=false>)"
  "'solver' is compiled with -rdc=false, from its COMPILE_OPTIONS"
)
_cdp_refuses(
  "-rdc=false from a dependency"
  [[
    add_library(settings INTERFACE)
    target_compile_options(settings INTERFACE --relocatable-device-code false)
    target_link_libraries(solver PRIVATE settings)
  ]]
  "'solver' is compiled with --relocatable-device-code false, from the INTERFACE_COMPILE_OPTIONS of 'settings'"
)
_cdp_refuses(
  "-rdc=false on one source"
  [[set_source_files_properties(${SOURCES}/a.cu PROPERTIES COMPILE_FLAGS -rdc=false)]]
  "'solver' is compiled with -rdc=false, from the COMPILE_FLAGS of .*a.cu"
)
_cdp_refuses(
  "-rdc=false from the environment" ""
  "'solver' is compiled with -rdc=false, from the environment's NVCC_APPEND_FLAGS"
  ENVIRONMENT NVCC_APPEND_FLAGS=-rdc=false
)
_cdp_refuses(
  "CDP1 as a definition" "add_compile_definitions(CUDA_FORCE_CDP1_IF_SUPPORTED)"
  "'solver' is compiled with CUDA_FORCE_CDP1_IF_SUPPORTED, .*forces CDP1.*cdp::synchronize"
)
_cdp_refuses(
  "CDP1 in the flags" "" "'solver' is compiled with CUDA_FORCE_CDP1_IF_SUPPORTED, from CMAKE_CUDA_FLAGS,"
  OPTIONS -DCMAKE_CUDA_FLAGS=-DCUDA_FORCE_CDP1_IF_SUPPORTED
)
_cdp_refuses(
  "-cudadevrt none" [[string(APPEND CMAKE_CUDA_FLAGS " -cudadevrt none")]]
  "'solver' is compiled with -cudadevrt none, .*leaves out the device runtime"
)
_cdp_refuses(
  "a low register limit" "target_compile_options(solver PRIVATE -Xptxas=-O3,--maxrregcount=24)"
  "'solver' is compiled with -maxrregcount=24, from its COMPILE_OPTIONS.*raise it: -maxrregcount=[3-9][0-9]"
)
_cdp_refuses(
  "a low register limit in one configuration" ""
  "'solver' is compiled with -maxrregcount=24, from CMAKE_CUDA_FLAGS_RELEASE"
  OPTIONS "-DCMAKE_CUDA_FLAGS_RELEASE=-O3 -maxrregcount 24"
)
_cdp_add_case(
  "refuses two static libraries that resolve device symbols" statics
  LINE "set_target_properties(first second PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)"
  REFUSED "'app' links the static library 'second', which has CUDA_RESOLVE_DEVICE_SYMBOLS ON, and so has its static library 'first'"
)
_cdp_add_case(
  "refuses a resolved library beside other launches" statics
  LINE "set_target_properties(first PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)"
  REFUSED "'app' links the static library 'first', .*the code of 'app' needs another device link"
)

# The toolchain and the project. The first three stand in for tools that the tests do not have.

_cdp_add_case("refuses CUDA 11" old_toolkit REFUSED "the CUDA Toolkit is 11.8.89, and cdp::runtime needs .*12.0")
_cdp_refuses(
  "clang as the CUDA compiler" "set(CMAKE_CUDA_COMPILER_ID Clang)"
  "'solver' uses dynamic parallelism, but the CUDA compiler is Clang.*-DCMAKE_CUDA_COMPILER=nvcc"
)
_cdp_refuses(
  "another toolkit's cudadevrt" "set(CMAKE_CUDA_COMPILER_VERSION 99.1.0)"
  "'solver' is compiled by nvcc 99.1, but the toolkit .*-DCUDAToolkit_ROOT="
)
_cdp_refuses("a missing cudadevrt" "" "cudadevrt, .*is missing" OPTIONS -DCDP_CUDADEVRT_LIBRARY=/missing.a)
_cdp_add_case(
  "refuses a parent without the CUDA language" cxx_parent
  FRESH OPTIONS -DKIND=STATIC
  REFUSED "'app' needs a device link, but the CUDA language is not enabled.*project\\(cxx_parent LANGUAGES CXX CUDA\\)"
)
_cdp_add_case(
  "refuses a shared library under old policies" old_policies
  REFUSED "'solver' is a shared library .*cmake_policy\\(SET CMP0105 NEW\\)"
)
_cdp_refuses("cdp_enable of no target" "cdp_enable(ap)" "cdp_enable was given 'ap', which is not a target")
_cdp_refuses(
  "cdp_enable of a custom target" "add_custom_target(docs)\ncdp_enable(docs)"
  "cdp_enable was given 'docs', which has no device code"
)

# By the compiler

_cdp_add_case(
  "refuses bad bodies and arguments in plain sentences" bodies
  FOR 90 OPTIONS -DSOURCE=bodies.cu BUILD_FAILS "may not capture a cdp::context" EVERY_ASSERTION
)
foreach(misuse IN ITEMS "CAPTURES:capture a cdp::team" "TAKES:take a cdp::team")
  string(REGEX MATCH "([A-Z]+):(.*)" unused "${misuse}")
  _cdp_add_case(
    "refuses a body that would ${CMAKE_MATCH_2}" bodies
    FOR 90 OPTIONS -DSOURCE=team_in_body.cu -DCMAKE_CUDA_FLAGS=-D${CMAKE_MATCH_1}
    BUILD_FAILS "${CMAKE_MATCH_2}"
  )
endforeach()
set(advice a_block_size_must_be_a_constant_so_launch_a_kernel_if_it_is_known_only_at_run_time)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
  # nvcc 12.0 does not list the overloads that it tried, so it gives the cause alone.
  set(advice "cannot be used as a constant")
endif()
_cdp_add_case(
  "refuses a block size that is no constant" bodies
  FOR 90 OPTIONS -DSOURCE=block_size.cu
  BUILD_FAILS "${advice}"
)
foreach(flag IN ITEMS -rdc=true -std=c++17)
  set(older "")
  if(flag MATCHES "std")
    set(older NVCC_APPEND_FLAGS=-std=c++14)
  endif()
  _cdp_add_case(
    "the headers refuse plain nvcc without ${flag}" plain_nvcc
    FOR 90 OPTIONS -DWITHOUT=${flag} ENVIRONMENT ${older}
    BUILD_FAILS "#error .cdpkit needs [^.]*nvcc -std=c[+][+]17 -rdc=true"
  )
endforeach()

# cdp_add_test

_cdp_refuses("a test with an unknown argument" "cdp_add_test(app SOURCE a.cu)" "does not know 'SOURCE;a.cu'")
_cdp_refuses("a test with a bad timeout" "cdp_add_test(app TIMEOUT 1m)" "TIMEOUT must be whole seconds")
_cdp_refuses("a test with half a property" "cdp_add_test(app PROPERTIES LABELS)" "PROPERTIES must be pairs")
_cdp_refuses("a test with no program" "cdp_add_test(absent)" "given no SOURCES, and 'absent' is not a target")
_cdp_refuses(
  "a test with no Catch2" "cdp_add_test(app)" "the tests of 'app' need Catch2 3.3 or later"
  OPTIONS -DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON
)
