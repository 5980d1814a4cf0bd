# _cdp_expand(<result> <text> <target>)
#
# Evaluates generator expressions at configure time, for CUDA sources in the configuration
# `_cdp_config`. <target> is the one that is being built, or empty in a usage requirement.
#
# Items of the result can start with marks:
#   ?  it depends on something that only CMake's generator can know
#   &  $<LINK_ONLY:>      %  $<COMPILE_ONLY:>      *  $<TARGET_OBJECTS:>
#   !  $<LINK_LIBRARY:>, which says how the library is linked
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/properties.cmake")

function(_cdp_expand result text target)
  # Innermost first. The count ends a property that refers to itself.
  foreach(round RANGE 10000)
    if(NOT text MATCHES "\\$<([^<>:]*)(:([^<>]*))?>")
      break()
    endif()
    set(expression "${CMAKE_MATCH_0}")
    _cdp_evaluate(value "${CMAKE_MATCH_1}" "${CMAKE_MATCH_3}" "${target}")
    if(NOT value MATCHES "\\$<")
      string(REPLACE "," "@comma@" value "${value}") # Not a separator for the expression around it.
    endif()
    string(REPLACE "${expression}" "${value}" text "${text}")
  endforeach()
  string(REPLACE "@comma@" "," text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(_cdp_mark result mark items)
  list(TRANSFORM items PREPEND "${mark}" REGEX ".")
  set(${result} "${items}" PARENT_SCOPE)
endfunction()

function(_cdp_evaluate result name content target)
  string(REPLACE "," ";" arguments "${content}")
  string(REGEX MATCH "^:([^,]*),?([^,]*),?(.*)$" unused ":${content}")
  set(first "${CMAKE_MATCH_1}")
  set(second "${CMAKE_MATCH_2}")
  set(third "${CMAKE_MATCH_3}")
  _cdp_mark(value "?" "${arguments}")

  if(name MATCHES "^(0|INSTALL_INTERFACE)$")
    set(value "")
  elseif(name MATCHES "^(1|BUILD_INTERFACE|BUILD_LOCAL_INTERFACE|TARGET_NAME|GENEX_EVAL)$")
    set(value "${content}")
  elseif(name STREQUAL "LINK_ONLY")
    _cdp_mark(value "&" "${content}")
  elseif(name STREQUAL "COMPILE_ONLY")
    _cdp_mark(value "%" "${content}")
  elseif(name STREQUAL "TARGET_OBJECTS")
    _cdp_mark(value "*" "${content}")
  elseif(name MATCHES "^LINK_(LIBRARY|GROUP)$")
    list(POP_FRONT arguments)
    _cdp_mark(value "!" "${arguments}")
  elseif(name STREQUAL "IF" AND first STREQUAL "1")
    set(value "${second}")
  elseif(name STREQUAL "IF" AND first STREQUAL "0")
    set(value "${third}")
  elseif(name STREQUAL "AND" AND "0" IN_LIST arguments)
    set(value 0)
  elseif(name STREQUAL "OR" AND "1" IN_LIST arguments)
    set(value 1)
  elseif(name MATCHES "[?]" OR content MATCHES "[?]")
    # Whatever depends on an unknown is unknown.
  elseif(name STREQUAL "TARGET_PROPERTY")
    if(NOT second STREQUAL "")
      set(target "${first}")
      set(first "${second}")
    endif()
    if(NOT target STREQUAL "")
      _cdp_property(value "${target}" "${first}")
    endif()
  elseif(name STREQUAL "TARGET_NAME_IF_EXISTS")
    _cdp_real_name(value "${content}")
  elseif(name STREQUAL "UPPER_CASE")
    string(TOUPPER "${content}" value)
  elseif(name STREQUAL "LOWER_CASE")
    string(TOLOWER "${content}" value)
  elseif(name STREQUAL "CONFIG" AND content STREQUAL "")
    set(value "${_cdp_config}")
  else()
    _cdp_decide(value)
  endif()
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

# The conditions of _cdp_evaluate, whose variables it reads. Leaves <result> alone for the others.
function(_cdp_decide result)
  string(TOUPPER "${content}" upper)
  if(name STREQUAL "BOOL")
    set(condition NOT upper MATCHES "^(0|FALSE|OFF|N|NO|IGNORE|NOTFOUND|.*-NOTFOUND)?$")
  elseif(name STREQUAL "NOT")
    set(condition content STREQUAL "0")
  elseif(name MATCHES "^(AND|OR)$")
    set(condition "1" IN_LIST arguments)
  elseif(name MATCHES "^(STREQUAL|EQUAL|IN_LIST|VERSION_(LESS|GREATER)(_EQUAL)?|VERSION_EQUAL)$")
    set(condition first ${name} second)
  elseif(name STREQUAL "TARGET_EXISTS")
    _cdp_real_name(found "${content}")
    set(condition found)
  elseif(name STREQUAL "CONFIG")
    string(TOUPPER "${_cdp_config}" actual)
    string(REPLACE "," ";" upper "${upper}")
    set(condition actual IN_LIST upper)
  elseif(name STREQUAL "COMPILE_LANG_AND_ID")
    set(
      condition
      first
      MATCHES
      "^CUDA$"
      AND
      arguments
      MATCHES
      "NVIDIA"
    )
  elseif(name STREQUAL "COMPILE_LANGUAGE" AND arguments)
    set(condition arguments MATCHES "CUDA")
  elseif(name STREQUAL "PLATFORM_ID" AND arguments)
    set(condition CMAKE_SYSTEM_NAME IN_LIST arguments)
  elseif(name MATCHES "_COMPILER_ID$" AND arguments AND DEFINED CMAKE_${name})
    set(condition CMAKE_${name} IN_LIST arguments)
  else()
    if(value STREQUAL "")
      set(${result} "?" PARENT_SCOPE)
    endif()
    return()
  endif()
  if(${condition})
    set(${result} 1 PARENT_SCOPE)
  else()
    set(${result} 0 PARENT_SCOPE)
  endif()
endfunction()
