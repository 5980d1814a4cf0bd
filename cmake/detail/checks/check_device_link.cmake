# Checks that each object is device-linked exactly once, for every architecture of that link.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../toolkit/architectures.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../targets/device_code.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/report.cmake")

# _cdp_check_held_objects(<target>)
#
# For a target that does not link cdp::runtime: $<TARGET_OBJECTS:> brings no usage requirements.
function(_cdp_check_held_objects target)
  _cdp_parts(parts ${target})
  foreach(part IN LISTS parts)
    _cdp_reaches(needs_runtime "${part}" LINK cdp::runtime)
    if(needs_runtime)
      _cdp_refuse(
        "'${target}' holds the objects of '${part}', which need a device link with cudadevrt, and "
        "$<TARGET_OBJECTS:${part}> does not pass that on. Write:\n  cdp_enable(${target})"
      )
    endif()
  endforeach()
endfunction()

# _cdp_check_resolved(<needs link> <target> <resolved> <parts>)
#
# For the <resolved> static libraries of <target>. Two device links in one file would both define
# cudadevrt's registration, so <needs link> is false if a library's own link takes all the <parts>.
function(_cdp_check_resolved needs_link target resolved parts)
  set(${needs_link} TRUE PARENT_SCOPE)
  if(NOT resolved)
    return()
  endif()
  list(POP_FRONT resolved library)
  _cdp_device_link(inner "${library}")
  set(rest "${parts}")
  list(REMOVE_ITEM rest "${library}" ${inner_parts})

  set(cause "")
  if(resolved)
    list(GET resolved 0 other)
    set(cause "so has its static library '${other}'")
  elseif(NOT rest)
    set(${needs_link} FALSE PARENT_SCOPE)
  else()
    list(GET rest 0 own)
    foreach(part IN LISTS parts)
      _cdp_reaches(needs_runtime "${part}" COMPILE cdp::runtime)
      _cdp_property(imported "${part}" IMPORTED)
      if(imported)
        _cdp_reaches(needs_runtime "${part}" LINK cdp::runtime)
      endif()
      if(needs_runtime OR part IN_LIST inner_parts)
        set(cause "the code of '${own}' needs another device link")
      endif()
    endforeach()
  endif()
  if(cause)
    string(JOIN " " libraries "${library}" ${resolved})
    _cdp_property_line(line "${libraries}" CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
    _cdp_refuse(
      "'${target}' links the static library '${library}', which has CUDA_RESOLVE_DEVICE_SYMBOLS "
      "ON, and ${cause}. Both links would define the same __cudaRegisterLinkedBinary symbols. Let "
      "'${target}' make the only one. Where each library is built, write:${line}"
    )
  endif()
endfunction()

# _cdp_check_link_settings(<target> <parts>)
function(_cdp_check_link_settings target parts)
  _cdp_property(type ${target} TYPE)
  _cdp_property(resolves ${target} CUDA_RESOLVE_DEVICE_SYMBOLS)
  if(parts AND NOT resolves AND NOT resolves STREQUAL "")
    list(GET parts 0 part)
    _cdp_property_line(line ${target} CUDA_RESOLVE_DEVICE_SYMBOLS ON)
    _cdp_refuse(
      "'${target}' has CUDA_RESOLVE_DEVICE_SYMBOLS ${resolves}, so nothing would device-link the "
      "code of '${part}'. Remove that setting, or write:${line}"
    )
  endif()

  _cdp_property(runtime ${target} CUDA_RUNTIME_LIBRARY)
  _cdp_expand(runtime "${runtime}" ${target})
  string(TOUPPER "${runtime}" runtime)
  if(runtime STREQUAL "NONE" AND NOT type STREQUAL "STATIC_LIBRARY")
    _cdp_property_line(line ${target} CUDA_RUNTIME_LIBRARY Static)
    _cdp_refuse(
      "'${target}' has CUDA_RUNTIME_LIBRARY None, which drops the runtime that cudadevrt is part "
      "of. Choose Static or Shared:${line}"
    )
  endif()

  # Without this policy, the option that hides cudadevrt never reaches the device link.
  get_property(policy GLOBAL PROPERTY _CDP_DEVICE_LINK_POLICY)
  _cdp_variable(minimum ${target} CMAKE_MINIMUM_REQUIRED_VERSION)
  if(
    type MATCHES "^(SHARED|MODULE)"
    AND NOT WIN32
    AND NOT policy STREQUAL "NEW"
    AND minimum VERSION_LESS 3.18
  )
    _cdp_refuse(
      "'${target}' is a shared library made under the policies of CMake ${minimum}, so it would "
      "export its cudadevrt, and break launches from others in the same process. Before the target "
      "and cdpkit are added, write:\n  cmake_policy(SET CMP0105 NEW)"
    )
  endif()
endfunction()

# _cdp_check_lto(<target>)
function(_cdp_check_lto target)
  _cdp_uses_lto(lto ${target})
  _cdp_codes(codes ${target})
  _cdp_physical(physical "${codes}")
  if(NOT lto OR NOT physical)
    return()
  endif()
  list(GET physical 0 sm)
  _cdp_trial_link(outcome ${target} CODE ${sm}-real+lto FOR ${sm} LTO TRUE)
  if(outcome STREQUAL "failed")
    _cdp_property_line(line ${target} INTERPROCEDURAL_OPTIMIZATION OFF)
    _cdp_refuse(
      "'${target}' has INTERPROCEDURAL_OPTIMIZATION, which for CUDA means device LTO, and this "
      "toolkit cannot link that:${outcome_log}\nInstall the toolkit's libnvvm, or write:${line}"
    )
  endif()
endfunction()

# _cdp_check_coverage(<target> <part>)
#
# Refuses if <target>'s device link would find nothing in <part> for one of its architectures.
function(_cdp_check_coverage target part)
  _cdp_codes(own ${target})
  _cdp_physical(physical "${own}")
  _cdp_uses_lto(lto ${target})
  _cdp_code_sets(sets "${part}")
  foreach(joined IN LISTS sets)
    string(REPLACE "," ";" codes "${joined}")
    foreach(sm IN LISTS physical)
      _cdp_covers(covered ${target} "${codes}" ${sm} "${lto}")
      if(NOT covered)
        _cdp_refuse_uncovered(${target} "${part}" "${codes}" ${sm})
        return()
      endif()
    endforeach()
  endforeach()
endfunction()

function(_cdp_refuse_uncovered target part codes sm)
  _cdp_property(type "${part}" TYPE)
  set(library "its static library '${part}'")
  if(type STREQUAL "OBJECT_LIBRARY")
    set(library "its object library '${part}'")
  endif()

  string(REPLACE "+lto" "" plain "${codes}")
  if(NOT plain STREQUAL codes)
    _cdp_covers(covered_with_lto ${target} "${plain}" ${sm} FALSE)
  endif()
  if(covered_with_lto)
    _cdp_property_line(line ${target} INTERPROCEDURAL_OPTIMIZATION ON)
    _cdp_refuse(
      "'${target}' is device-linked without LTO, but for sm_${sm} ${library} has only LTO code. "
      "Turn INTERPROCEDURAL_OPTIMIZATION off for '${part}', or write:${line}"
    )
    return()
  endif()

  _cdp_property(imported "${part}" IMPORTED)
  _cdp_flag_remedy(flag_remedy ${target} ${sm})
  if(imported AND flag_remedy)
    set(
      remedy
      "Rebuild '${part}' with ${sm} in its CUDA_ARCHITECTURES, or do without. ${flag_remedy}"
    )
  elseif(imported)
    _cdp_property_line(line ${target} CUDA_ARCHITECTURES "${plain}")
    set(remedy "Rebuild '${part}' with ${sm} in its CUDA_ARCHITECTURES, or write:${line}")
  else()
    _cdp_property_line(line ${part} CUDA_ARCHITECTURES "${plain};${sm}")
    set(remedy "Give '${target}' the library's architectures, or write:${line}")
  endif()
  _cdp_refuse(
    "'${target}' is device-linked for sm_${sm}, but ${library} is built only for \"${plain}\", so "
    "the linker would drop its kernels without a word. ${remedy}"
  )
endfunction()
