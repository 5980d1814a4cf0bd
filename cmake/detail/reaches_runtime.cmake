# _cdp_reaches_runtime(<target> <COMPILE|LINK> <result>)
#
# Whether cdp::runtime is among <target>'s dependencies. LINK also follows the private dependencies
# of static libraries, which are on the target's link line but do not affect how it compiles.
#
# Generator expressions have no value yet, so every target that one names counts as linked.
include_guard(GLOBAL)

function(_cdp_reaches_runtime target mode result)
  set(${result} FALSE PARENT_SCOPE)
  get_property(pending TARGET ${target} PROPERTY LINK_LIBRARIES)
  set(seen "")
  while(NOT pending STREQUAL "" AND DEFINED pending)
    list(POP_FRONT pending item)
    if(mode STREQUAL "COMPILE" AND item MATCHES "^\\$<LINK_ONLY:")
      continue()
    endif()
    string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${item}")
    if(NOT item MATCHES "[<>]")
      set(names "${item}") # A path or a flag is not a list of targets.
    endif()
    foreach(name IN LISTS names)
      if(name STREQUAL "cdp_cudadevrt")
        set(${result} TRUE PARENT_SCOPE)
        return()
      elseif(TARGET "${name}" AND NOT name IN_LIST seen)
        list(APPEND seen "${name}")
        get_property(next TARGET "${name}" PROPERTY INTERFACE_LINK_LIBRARIES)
        list(APPEND pending ${next})
      endif()
    endforeach()
  endwhile()
endfunction()
