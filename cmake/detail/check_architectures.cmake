# _cdp_check_architectures(<target>)
#
# Refuses unless <target> has a physical architecture, and the toolkit can link every one of them.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/architectures.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/link_graph.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/report.cmake")

function(_cdp_check_architectures target)
  _cdp_property(written ${target} CUDA_ARCHITECTURES)
  set(malformed "${written}")
  list(FILTER malformed EXCLUDE REGEX "^([1-9][0-9]+[a-z]?(-real|-virtual)?)?$")
  if(malformed AND NOT written MATCHES "^(native|all|all-major)$")
    list(GET malformed 0 entry)
    _cdp_property_line(line ${target} CUDA_ARCHITECTURES "80-real;90")
    _cdp_refuse(
      "'${target}' has CUDA_ARCHITECTURES \"${written}\", but '${entry}' is no architecture. Give "
      "plain numbers, separated by semicolons, in CMAKE_CUDA_ARCHITECTURES or like this:${line}"
    )
    return()
  endif()

  _cdp_codes(codes ${target})
  _cdp_physical(physical "${codes}")
  if(NOT physical)
    _cdp_refuse_no_physical(${target} "${written}")
    return()
  endif()

  _cdp_reaches(uses_library ${target} COMPILE cdp::cdp)
  set(usable "")
  foreach(cause IN ITEMS too_old unsupported failed)
    set(${cause} "")
  endforeach()
  foreach(code IN LISTS codes)
    string(REGEX REPLACE "[+].*" "" code "${code}")
    string(REGEX MATCH "^([0-9]+)[a-z]?" sm "${code}")
    set(outcome linked)
    if(uses_library AND CMAKE_MATCH_1 LESS 70)
      set(outcome too_old)
    elseif(NOT code MATCHES "-virtual")
      _cdp_trial_link(outcome ${target} CODE ${sm}-real FOR ${sm})
    endif()

    if(outcome STREQUAL "linked")
      list(APPEND usable ${code})
    elseif(outcome MATCHES "^(too_old|unsupported)$" OR outcome_log MATCHES "Undefined reference")
      list(APPEND ${outcome} sm_${sm})
    else()
      _cdp_warn("the architectures are not checked, because a trial build failed:${outcome_log}")
      return()
    endif()
  endforeach()

  _cdp_variable(version ${target} CMAKE_CUDA_COMPILER_VERSION)
  set(too_old_cause "cdp::cdp needs sm_70 or later, which rules out")
  set(unsupported_cause "nvcc ${version} does not know")
  set(failed_cause "the cudadevrt of CUDA ${version} has no code for")
  _cdp_physical(physical "${usable}")
  if(NOT physical)
    set(usable 90)
  endif()
  _cdp_property_line(line ${target} CUDA_ARCHITECTURES "${usable}")
  foreach(cause IN ITEMS too_old unsupported failed)
    if(${cause})
      list(JOIN ${cause} ", " names)
      _cdp_refuse(
        "'${target}' has CUDA_ARCHITECTURES \"${written}\", but ${${cause}_cause} ${names}. Leave "
        "that out of CMAKE_CUDA_ARCHITECTURES, or write, for example:${line}"
      )
      return()
    endif()
  endforeach()
endfunction()

function(_cdp_refuse_no_physical target written)
  set(cause "which names no physical architecture")
  if(written STREQUAL "native")
    set(cause "but this machine has no GPU to take it from")
  endif()
  set(example 90)
  if(written MATCHES "([1-9][0-9]+[a-z]?)")
    set(example ${CMAKE_MATCH_1})
  endif()
  _cdp_property_line(line ${target} CUDA_ARCHITECTURES ${example})
  _cdp_refuse(
    "'${target}' has CUDA_ARCHITECTURES \"${written}\", ${cause}. Dynamic parallelism must be "
    "device-linked for a real sm_XX, or its link errors appear only on the machine that runs it. "
    "Configure with -DCMAKE_CUDA_ARCHITECTURES=${example}, or write:${line}"
  )
endfunction()
