# _cdp_allow_indirect_calls(<target>)
#
# The crew calls bodies through pointers. ptxas takes each for a callee of every indirect call in its
# file, and so refuses a kernel that has such a call and tighter launch bounds than a body needs.
# Either way round that has a cost, so only sources that seem to have both get one.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/device_code.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/source_text.cmake")

function(_cdp_allow_indirect_calls target)
  # With this, ptxas leaves the check to nvlink, which compares the functions' parameters.
  set(option --ptxas-options=--split-compile=2)
  _cdp_variable(version ${target} CMAKE_CUDA_COMPILER_VERSION)
  if(version VERSION_LESS 12.8)
    set(option -DCDP_LAUNCH_EVERY_WAVE)
  endif()

  _cdp_cuda_sources(sources ${target})
  foreach(source IN LISTS sources)
    _cdp_read_source(code ${target} "${source}")
    if(NOT code MATCHES "__launch_bounds__|__maxnreg__|((spawn|then|run)_blocks|for_each_block) ?<")
      continue()
    endif()
    _cdp_seems_to_call_indirectly(calls "${code}")
    get_source_file_property(present "${source}" TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if(calls AND NOT option IN_LIST present)
      set_property(
        SOURCE "${source}" TARGET_DIRECTORY ${target}
        APPEND
        PROPERTY COMPILE_OPTIONS ${option}
      )
    endif()
  endforeach()
endfunction()

# Whether <code> has a virtual __device__ function or an nvstd::function, or both declares a pointer
# to a function and takes the address of a __device__ one.
function(_cdp_seems_to_call_indirectly result code)
  set(${result} TRUE PARENT_SCOPE)
  if(code MATCHES "__device__[^@{}]* virtual |virtual [^@{}]*__device__|nvstd::function")
    return()
  endif()
  string(REPLACE "(*this)" "" code "${code}")
  if(code MATCHES "\\( ?[*][A-Za-z_0-9 ]*\\) ?\\(")
    string(REGEX MATCHALL "__device__[^@{}()=]*[ *&][A-Za-z_0-9]+\\(" heads "${code}")
    list(TRANSFORM heads REPLACE "^.*[ *&]([A-Za-z_0-9]+)\\($" "\\1")
    list(REMOVE_DUPLICATES heads)
    foreach(name IN LISTS heads)
      if(code MATCHES "([=,{(&?:]|return) ?${name}(<[^@{}()]*>)? ?[@,}):]")
        return()
      endif()
    endforeach()
  endif()
  set(${result} FALSE PARENT_SCOPE)
endfunction()
