# _cdp_check_flags(<target>)
#
# Refuses the flags and properties that undo what cdp::runtime sets up for <target>'s CUDA sources.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../toolkit/architectures.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../targets/device_code.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/report.cmake")

function(_cdp_check_flags target)
  _cdp_property(separable ${target} CUDA_SEPARABLE_COMPILATION)
  if(NOT separable AND NOT separable STREQUAL "")
    _cdp_property_line(line ${target} CUDA_SEPARABLE_COMPILATION ON)
    _cdp_refuse(
      "'${target}' has CUDA_SEPARABLE_COMPILATION ${separable}, but launches from the device need "
      "relocatable device code. Remove that setting, or CMAKE_CUDA_SEPARABLE_COMPILATION if it "
      "comes from there, or write:${line}"
    )
  endif()

  # In the order of the command line, where the last register limit wins.
  set(limit "")
  _cdp_check_flag_text("$ENV{NVCC_PREPEND_FLAGS}" "the environment's NVCC_PREPEND_FLAGS")
  string(TOUPPER "${_cdp_config}" config)
  foreach(variable IN ITEMS CMAKE_CUDA_FLAGS CMAKE_CUDA_FLAGS_${config})
    _cdp_variable(flags ${target} ${variable})
    _cdp_check_flag_text("${flags}" ${variable})
  endforeach()
  get_target_property(directory ${target} BINARY_DIR)
  get_directory_property(flags DIRECTORY "${directory}" COMPILE_DEFINITIONS)
  _cdp_check_flag_text("${flags}" "the COMPILE_DEFINITIONS of its directory")
  set(properties COMPILE_DEFINITIONS COMPILE_FLAGS COMPILE_OPTIONS)
  foreach(property IN LISTS properties)
    _cdp_property(flags ${target} ${property})
    _cdp_check_flag_text("${flags}" "its ${property}")
  endforeach()
  _cdp_dependencies(dependencies ${target} COMPILE)
  foreach(dependency IN LISTS dependencies)
    foreach(property IN ITEMS INTERFACE_COMPILE_DEFINITIONS INTERFACE_COMPILE_OPTIONS)
      _cdp_property(flags "${dependency}" ${property})
      _cdp_check_flag_text("${flags}" "the ${property} of '${dependency}'")
    endforeach()
  endforeach()

  _cdp_cuda_sources(sources ${target})
  foreach(source IN LISTS sources)
    block()
      foreach(property IN LISTS properties)
        get_source_file_property(flags "${source}" TARGET_DIRECTORY ${target} ${property})
        _cdp_check_flag_text("${flags}" "the ${property} of ${source}")
      endforeach()
      _cdp_check_flag_text("$ENV{NVCC_APPEND_FLAGS}" "the environment's NVCC_APPEND_FLAGS")
      if(limit)
        _cdp_check_register_limit(${target} ${limit} "${limit_origin}")
      endif()
    endblock()
  endforeach()
endfunction()

# For _cdp_check_flags, whose `target` it reads. Sets `limit` and `limit_origin` if there is one.
function(_cdp_check_flag_text flags origin)
  if(NOT flags MATCHES "rdc|relocatable|CDP1|cudadevrt|maxrregcount|ewp|extensible")
    return()
  endif()
  _cdp_expand(flags "${flags}" ${target})
  _cdp_select(flags "${flags}" "&")
  list(JOIN flags " " flags)

  if(flags MATCHES "--?(rdc|relocatable-device-code)[ =]+false|-ewp|--extensible-whole-program")
    set(effect "turns off the relocatable device code that cdp::runtime links with cudadevrt")
  elseif(flags MATCHES "CUDA_FORCE_CDP1_IF_SUPPORTED")
    string(
      CONCAT effect
      "forces CDP1. That has no tail launch, and does not run on sm_90 or later; cdpkit needs CDP2, "
      "in which cdp::synchronize() of <cdp/synchronize.cuh> replaces cudaDeviceSynchronize()"
    )
  elseif(flags MATCHES "--?cudadevrt[ =]+none")
    set(effect "leaves out the device runtime")
  else()
    if(flags MATCHES ".*-maxrregcount[ =,]+([0-9]+)")
      set(limit ${CMAKE_MATCH_1} PARENT_SCOPE)
      set(limit_origin "${origin}" PARENT_SCOPE)
    endif()
    return()
  endif()
  _cdp_refuse(
    "'${target}' is compiled with ${CMAKE_MATCH_0}, from ${origin}, which ${effect}. Remove it, or "
    "give it only to the targets that need it:\n"
    "  target_compile_options(other_target PRIVATE ...)"
  )
endfunction()

function(_cdp_check_register_limit target limit origin)
  _cdp_codes(codes ${target})
  _cdp_physical(physical "${codes}")
  set(needed 0)
  foreach(sm IN LISTS physical)
    _cdp_trial_link(outcome ${target} CODE ${sm}-real FOR ${sm} REGISTERS ${limit})
    string(REGEX MATCHALL "with regcount of [0-9]+" counts "${outcome_log}")
    list(TRANSFORM counts REPLACE "[^0-9]" "")
    list(APPEND needed ${counts})
  endforeach()
  list(SORT needed COMPARE NATURAL)
  list(GET needed -1 needed)
  if(needed GREATER 0)
    _cdp_refuse(
      "'${target}' is compiled with -maxrregcount=${limit}, from ${origin}, but functions in "
      "cudadevrt use ${needed} registers, and a kernel cannot have fewer than a function that it "
      "calls. Remove the limit, or raise it:\n  -maxrregcount=${needed}"
    )
  endif()
endfunction()
