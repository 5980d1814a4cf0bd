# The executor and the crew are most of the time to compile a file that starts a run. So a target
# with such a file gets one more source, which holds them for all its files; see
# cdp/detail/support/linkage.hpp. It is compiled with the target's own flags and architectures, as no
# library of ours could be. A target that this misses compiles them in each file, and is as right.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/configure_target.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/source_text.cmake")

# _cdp_wants_runtime_source(<result> <target>)
function(_cdp_wants_runtime_source result target)
  set(${result} FALSE PARENT_SCOPE)
  _cdp_variable(header_only ${target} CDP_HEADER_ONLY)
  _cdp_reaches(has_headers ${target} COMPILE cdp::cdp)
  _cdp_property(type ${target} TYPE)
  # Windows has no weak symbols. An object library's files are its product, and may be PTX.
  if(header_only OR WIN32 OR NOT has_headers OR type STREQUAL "OBJECT_LIBRARY")
    return()
  endif()
  _cdp_cuda_sources(sources ${target})
  foreach(source IN LISTS sources)
    _cdp_read_source(code ${target} "${source}")
    if(code MATCHES "# ?include ?[<\"]cdp/(cdp|executor|testing|trace)[.]cuh")
      set(${result} TRUE PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# _cdp_plan_runtime_source(<target>)
function(_cdp_plan_runtime_source target)
  get_target_property(directory ${target} BINARY_DIR)
  # nvcc names an object's device code after its file, and no two in a link may be named alike.
  set(source "${directory}/CMakeFiles/cdpkit/runtime_of_${target}.cu")
  file(
    CONFIGURE
    OUTPUT "${source}"
    CONTENT "#define CDP_DETAIL_IS_RUNTIME\n#include <cdp/detail/executor/run_calls.cuh>\n"
  )
  set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  _cdp_plan(${target} SOURCES "${source}")
  _cdp_plan(${target} COMPILE_DEFINITIONS "$<$<COMPILE_LANGUAGE:CUDA>:CDP_DETAIL_HAS_RUNTIME>")
endfunction()
