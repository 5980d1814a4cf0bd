# Projects that work by linking a target, and nothing else.

_cdp_add_case("a program" program LINKED app:ab)
_cdp_add_case("a static library in a C++ program" solver LINKED app:a)
_cdp_add_case("several static libraries" statics LINKED app:abc)
_cdp_add_case("a library after cdp::runtime" link_order LINKED app:a)
_cdp_add_case("object libraries" objects LINKED app:b libwrapper.so:a)
_cdp_add_case("modules, and host LTO" modules LINKED libplain.so:a libbinding.so:ab)
_cdp_add_case(
  "host LTO in every language's flags" statics
  OPTIONS -DCMAKE_CXX_FLAGS=-flto -DCMAKE_CUDA_FLAGS=-flto LINKED app:abc
)
_cdp_add_case(
  "a static library inside a shared one" static_in_shared
  OPTIONS -DSCOPE=PRIVATE LINKED app:b libwrapper.so:a
)
_cdp_add_case(
  "a static library in both a shared one and the program" static_in_shared
  OPTIONS -DSCOPE=PUBLIC LINKED app:ab libwrapper.so:a
)
_cdp_add_case("beside a shared library built without cdpkit" foreign_shared LINKED app:b libforeign.so:a)
_cdp_add_case("cdp::cdp in static and shared libraries" libraries)
_cdp_add_case("cdp::synchronize in two shared libraries" waiting)
_cdp_add_case("indirect links, before cdpkit is added" indirect LINKED app:abc)
_cdp_add_case("links that only the generator can decide" undecided LINKED app:a)
_cdp_add_case("nothing leaks" bystanders LINKED app:a)
_cdp_add_case("one static library that resolves device symbols" resolved LINKED libouter.a:ab)
_cdp_add_case("cdp_enable for held objects" target_objects LINE "cdp_enable(my::holder)" LINKED app:a)
_cdp_add_case("cdp_enable for a prebuilt library" prebuilt OPTIONS -DARCHITECTURE=75 LINKED app:a)
_cdp_add_case("a project with CUDA alone" cuda_only LINKED app:a)
_cdp_add_case("cdp::memory with C++ alone" host_only FRESH)
_cdp_add_case(
  "a C++ parent of a shared CUDA library" cxx_parent
  FRESH OPTIONS -DKIND=SHARED LINKED libsolver.so:a
)
_cdp_add_case(
  "the shared CUDA runtime" consumer
  OPTIONS -DROUTE=subdirectory
  LINE "set_target_properties(app PROPERTIES CUDA_RUNTIME_LIBRARY Shared)"
  LINKED app:a COMMANDS_MATCH "libcudart\\.so"
)
_cdp_add_case(
  "a register limit that is high enough, after one that is not" solver
  OPTIONS -DCMAKE_CUDA_FLAGS_RELEASE=-maxrregcount=24
  LINE "target_compile_options(solver PRIVATE -maxrregcount=64)" ONLY configure
)
_cdp_add_case(
  "a contradiction in a configuration that is not built" solver
  LINE "target_compile_options(solver PRIVATE $<$<CONFIG:Other>:-rdc=false>)" ONLY configure
)

_cdp_add_case(
  "after a package that replaces the architectures by flags" after_torch
  FOR 90 OPTIONS -DTORCH_CUDA_ARCH_LIST=9.0 LINKED app:a
)
foreach(flags IN ITEMS "-arch=sm_90" "-arch compute_80 -code sm_90,compute_80")
  _cdp_add_case(
    "architectures as ${flags}" solver
    FOR OFF LINE "string(APPEND CMAKE_CUDA_FLAGS \" ${flags}\")" ONLY configure
  )
endforeach()

_cdp_add_case(
  "the crew beside greedy bodies and virtual calls" crowded
  COMMANDS_MATCH "(split-compile=2|EVERY_WAVE)[^\n]*virtual_calls.cu"
)
_cdp_add_case("bodies beside calls through function pointers" function_pointers)
_cdp_add_case("a library built for an older architecture" mixed)
foreach(pair IN ITEMS 80:90 80-real:86 90:90a)
  string(REGEX MATCH "(.*):(.*)" unused "${pair}")
  _cdp_add_case(
    "a library for ${CMAKE_MATCH_1} in a program for ${CMAKE_MATCH_2}" solver
    FOR ${CMAKE_MATCH_2}
    LINE "set_target_properties(solver PROPERTIES CUDA_ARCHITECTURES ${CMAKE_MATCH_1})"
    LINKED app:a ONLY build
  )
endforeach()

# Whether this toolkit has device LTO decides which of two cases can run; see refusals.cmake.
file(
  GLOB libnvvm
  "${CMAKE_CUDA_COMPILER_LIBRARY_ROOT}/nvvm/*/*nvvm*"
  "${nvcc_folder}/../nvvm/*/*nvvm*"
)
set(has_lto "")
set(lacks_lto "this toolkit has no libnvvm, which device LTO needs")
if(libnvvm)
  set(has_lto "this toolkit has device LTO")
  set(lacks_lto "")
endif()
_cdp_add_case(
  "device LTO" statics
  SKIP "${lacks_lto}" OPTIONS -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
  LINKED app:abc COMMANDS_MATCH "lto_[0-9]+.* -dlto"
)

if(NOT Catch2_DIR)
  set(lacks_catch2 "Catch2 is not installed; set Catch2_DIR")
endif()
_cdp_add_case(
  "a user's tests report their planted failures" catch2
  SKIP "${lacks_catch2}" OPTIONS "-DCatch2_DIR=${Catch2_DIR}"
)
_cdp_add_case("the migration guide's waiting kernels compile" cdp1 FOR 80 ONLY build)
_cdp_add_case("every verb compiles to code that any files can share" every_verb ONLY build)
_cdp_add_case(
  "the public headers compile together after the macros of Windows" headers
  SKIP "${lacks_catch2}" OPTIONS "-DCatch2_DIR=${Catch2_DIR}" FOR 90 ONLY build
)
# It has many files, and comes last, when other cores are idle.
_cdp_add_case(
  "every public header compiles alone" headers
  ENVIRONMENT CMAKE_BUILD_PARALLEL_LEVEL=2
  SKIP "${lacks_catch2}" OPTIONS "-DCatch2_DIR=${Catch2_DIR}" -DALONE=ON FOR 90 ONLY build
)
