# _cdp_check_architectures(<target>)
#
# Stops unless <target> is built for at least one physical architecture.
include_guard(GLOBAL)

function(_cdp_check_architectures target)
  get_property(architectures TARGET ${target} PROPERTY CUDA_ARCHITECTURES)
  set(resolved "${architectures}")
  set(cause "which names no physical architecture")
  if(architectures STREQUAL "native")
    get_property(resolved GLOBAL PROPERTY _CDP_NATIVE_ARCHITECTURES)
    set(cause "but this machine has no GPU to take it from")
  endif()
  foreach(architecture IN LISTS resolved)
    if(architecture MATCHES "^([0-9]+[a-z]?(-real)?|all|all-major)$")
      return()
    endif()
  endforeach()

  set(example 90)
  if(architectures MATCHES "^([0-9]+[a-z]?)-virtual")
    set(example ${CMAKE_MATCH_1})
  endif()
  message(
    FATAL_ERROR
    "cdpkit: '${target}' has CUDA_ARCHITECTURES \"${architectures}\", ${cause}. Dynamic parallelism "
    "must be device-linked for a real sm_XX, or its link errors appear only on the machine that "
    "runs it. Configure with -DCMAKE_CUDA_ARCHITECTURES=${example}, or write:\n"
    "  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES ${example})"
  )
endfunction()
