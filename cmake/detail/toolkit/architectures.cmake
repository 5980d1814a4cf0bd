# A *code* is an entry of CUDA_ARCHITECTURES (90, 90-real, 90-virtual), followed by "+lto" if it is
# compiled for device LTO.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/architecture_origin.cmake")

# _cdp_uses_lto(<result> <target>)
function(_cdp_uses_lto result target)
  string(TOUPPER "${_cdp_config}" config)
  _cdp_property(enabled "${target}" INTERPROCEDURAL_OPTIMIZATION_${config})
  if(enabled STREQUAL "")
    _cdp_property(enabled "${target}" INTERPROCEDURAL_OPTIMIZATION)
  endif()
  set(${result} "${enabled}" PARENT_SCOPE)
endfunction()

# _cdp_codes(<result> <target>)
#
# What a target of this project is compiled to, by its property and by flags.
function(_cdp_codes result target)
  _cdp_property(codes ${target} CUDA_ARCHITECTURES)
  if(codes MATCHES "^(native|all|all-major)$")
    _cdp_spell_out(codes ${target} ${codes})
  else()
    list(FILTER codes INCLUDE REGEX "^[1-9][0-9]+[a-z]?(-real|-virtual)?$")
    _cdp_uses_lto(lto ${target})
    if(lto)
      list(TRANSFORM codes APPEND "+lto")
    endif()
  endif()
  _cdp_flag_codes(added ${target})
  list(APPEND codes ${added})
  list(REMOVE_DUPLICATES codes)
  set(${result} "${codes}" PARENT_SCOPE)
endfunction()

# _cdp_code_sets(<result> <target>...)
#
# For each separately compiled piece of the targets, its codes joined by commas. This is also the
# format of CDP_DEVICE_CODE, which users' installed packages hold: later releases must read it.
function(_cdp_code_sets result)
  set(sets "")
  foreach(target IN LISTS ARGN)
    _cdp_property(imported "${target}" IMPORTED)
    if(imported)
      _cdp_property(exported "${target}" CDP_DEVICE_CODE)
      if(exported)
        list(APPEND sets ${exported})
        continue()
      endif()
      _cdp_property(codes "${target}" CUDA_ARCHITECTURES)
      list(FILTER codes INCLUDE REGEX "^[0-9]")
    else()
      _cdp_codes(codes ${target})
    endif()
    list(JOIN codes "," joined)
    list(APPEND sets ${joined})
  endforeach()
  list(REMOVE_DUPLICATES sets)
  set(${result} "${sets}" PARENT_SCOPE)
endfunction()

# _cdp_physical(<result> <codes>)
#
# The numbers of those that the linker makes machine code for.
function(_cdp_physical result codes)
  list(FILTER codes EXCLUDE REGEX "-virtual")
  list(TRANSFORM codes REPLACE "[-+].*" "")
  list(REMOVE_DUPLICATES codes)
  set(${result} "${codes}" PARENT_SCOPE)
endfunction()

# _cdp_covers(<result> <target> <codes> <sm> <lto>)
#
# Whether <target>'s linker finds code for <sm> among <codes>. True if it cannot be asked.
function(
  _cdp_covers
  result
  target
  codes
  sm
  lto
)
  set(${result} TRUE PARENT_SCOPE)
  if(sm IN_LIST codes OR "${sm}-real" IN_LIST codes)
    return()
  endif()
  string(REGEX MATCH "^[0-9]+" linked_number "${sm}")
  list(SORT codes COMPARE NATURAL ORDER DESCENDING)
  foreach(code IN LISTS codes)
    string(REGEX MATCH "^[0-9]+" number "${code}")
    if(number LESS_EQUAL linked_number)
      _cdp_trial_link(outcome ${target} CODE ${code} FOR ${sm} LTO "${lto}")
      if(outcome MATCHES "^(linked|untried)$")
        return()
      endif()
    endif()
  endforeach()
  set(${result} FALSE PARENT_SCOPE)
endfunction()
