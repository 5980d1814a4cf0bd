# _cdp_allow_indirect_calls(<target>)
#
# The crew calls bodies through pointers. ptxas takes each for a callee of every indirect call in its
# file, and so refuses a kernel that has a virtual call and tighter launch bounds than a body needs.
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
    get_source_file_property(present "${source}" TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if(
      code MATCHES "__device__[^@{}]* virtual |virtual [^@{}]*__device__"
      AND code MATCHES "__launch_bounds__|__maxnreg__|(spawn|then|run)_blocks ?<"
      AND NOT option IN_LIST present
    )
      set_property(
        SOURCE "${source}" TARGET_DIRECTORY ${target}
        APPEND
        PROPERTY COMPILE_OPTIONS ${option}
      )
    endif()
  endforeach()
endfunction()
