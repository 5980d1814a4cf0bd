# The properties that no usage requirement can set. One that the user has set is kept, and only
# lists are added to.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../toolkit/architectures.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/device_code.cmake")

# _cdp_plan(<target> <property> <value>...)
#
# Changes wait for _cdp_apply_plans, so that every configuration is checked as the user wrote it.
# LINK_FIRST and LINK_LAST stand for the two ends of LINK_LIBRARIES.
function(_cdp_plan target property)
  set_property(GLOBAL APPEND PROPERTY _CDP_PLANNED_TARGETS ${target})
  set_property(GLOBAL APPEND PROPERTY _CDP_PLANNED/${target} ${property})
  set_property(GLOBAL APPEND PROPERTY _CDP_PLANNED/${target}/${property} ${ARGN})
endfunction()

function(_cdp_apply_plans)
  get_property(targets GLOBAL PROPERTY _CDP_PLANNED_TARGETS)
  list(REMOVE_DUPLICATES targets)
  foreach(target IN LISTS targets)
    get_property(properties GLOBAL PROPERTY _CDP_PLANNED/${target})
    list(REMOVE_DUPLICATES properties)
    foreach(property IN LISTS properties)
      get_property(values GLOBAL PROPERTY _CDP_PLANNED/${target}/${property})
      list(REMOVE_DUPLICATES values)
      _cdp_property(present ${target} ${property})
      _cdp_property(links ${target} LINK_LIBRARIES)
      if(property STREQUAL "LINK_FIRST")
        set_property(TARGET ${target} PROPERTY LINK_LIBRARIES ${values} "${links}")
      elseif(property STREQUAL "LINK_LAST")
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${values})
      elseif(
        property MATCHES "^(EXPORT_PROPERTIES|SOURCES|COMPILE_DEFINITIONS)$"
        OR present STREQUAL ""
      )
        set_property(TARGET ${target} APPEND PROPERTY ${property} ${values})
      endif()
    endforeach()
  endforeach()
endfunction()

# _cdp_plan_consumer(<target>)
#
# For a target that may have cdp::runtime on its link line. None of this harms one that does not.
function(_cdp_plan_consumer target)
  _cdp_plan(${target} LINK_LAST cdp::detail::last_options)
  _cdp_property(type ${target} TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    # CMake would device-link a library that is not separable itself, but links one that is.
    _cdp_plan(${target} CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
  elseif(type MATCHES "^(SHARED|MODULE)")
    _cdp_archives(archives ${target})
    set(inside ${archives})
    foreach(holder IN LISTS target archives)
      _cdp_held_objects(held "${holder}")
      list(APPEND inside ${held})
    endforeach()
    foreach(library IN LISTS inside)
      _cdp_property(imported "${library}" IMPORTED)
      _cdp_reaches(is_consumer "${library}" LINK cdp::runtime)
      if(is_consumer AND NOT imported)
        _cdp_plan(${library} POSITION_INDEPENDENT_CODE ON)
      endif()
    endforeach()
  endif()
endfunction()

# _cdp_plan_export(<target>)
#
# Makes a library tell the consumers of its package what device code it holds.
function(_cdp_plan_export target)
  _cdp_parts(parts ${target})
  _cdp_code_sets(sets ${parts})
  if(sets)
    _cdp_plan(${target} CDP_DEVICE_CODE ${sets})
    _cdp_plan(${target} EXPORT_PROPERTIES CDP_DEVICE_CODE CUDA_ARCHITECTURES CUDA_SEPARABLE_COMPILATION)
  endif()
  _cdp_plan(${target} EXPORT_PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS)
endfunction()

# _cdp_plan_link_order(<target>)
#
# A program's kernels are registered once all the objects of its device link have checked in. If a
# shared library earlier on the link line exports one of them, the host linker leaves that object
# out, and no kernel of the program can launch. So archives that one may hold come first.
function(_cdp_plan_link_order target)
  _cdp_dependencies(dependencies ${target} LINK)
  _cdp_of_type(shared "${dependencies}" SHARED)
  _cdp_archives(own ${target})
  set(named "")
  foreach(user IN LISTS target dependencies)
    _cdp_named_targets(links "${user}" LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    list(APPEND named ${links})
  endforeach()
  # CMake refuses a plain mention of a library that is also linked in a special way.
  list(FILTER named INCLUDE REGEX "!")
  _cdp_select(special "${named}" "%")

  foreach(library IN LISTS shared)
    _cdp_archives(theirs "${library}")
    foreach(archive IN LISTS theirs)
      _cdp_parts(parts "${archive}")
      if(parts AND archive IN_LIST own AND NOT archive IN_LIST special)
        _cdp_plan(${target} LINK_FIRST "$<$<CONFIG:${_cdp_config}>:$<TARGET_NAME_IF_EXISTS:${archive}>>")
      endif()
    endforeach()
  endforeach()
  # Any library that was built without cdpkit may export this one.
  _cdp_plan(${target} LINK_FIRST "$<$<CONFIG:${_cdp_config}>:cdp::detail::cudadevrt>")
endfunction()
