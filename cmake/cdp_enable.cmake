# cdp_enable(<target>...)
#
# Does for each target what linking cdp::runtime does. It is for what linking cannot reach: a target
# that holds $<TARGET_OBJECTS:> of code that launches from the device, or an imported static library
# of such code. It works from any directory, and beside either form of target_link_libraries.
include_guard(GLOBAL)

function(cdp_enable)
  if(ARGC EQUAL 0)
    message(FATAL_ERROR "cdpkit: cdp_enable was given no target. Write:\n  cdp_enable(my_target)")
  endif()
  foreach(target IN LISTS ARGV)
    if(NOT TARGET "${target}")
      message(
        FATAL_ERROR
        "cdpkit: cdp_enable was given '${target}', which is not a target. Give it targets alone, "
        "after their add_library or add_executable."
      )
    endif()
    _cdp_real_name(target "${target}")
    get_target_property(type ${target} TYPE)
    get_target_property(imported ${target} IMPORTED)

    if(type STREQUAL "INTERFACE_LIBRARY")
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES cdp::runtime)
    elseif(type MATCHES "^(STATIC|OBJECT|UNKNOWN)_LIBRARY$")
      set_property(
        TARGET ${target}
        APPEND
        PROPERTY INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:cdp::runtime>"
      )
    elseif(imported OR type STREQUAL "UTILITY")
      message(
        FATAL_ERROR
        "cdpkit: cdp_enable was given '${target}', which has no device code that this build "
        "compiles or links. Give it the library or the program that holds the CUDA sources."
      )
    endif()

    if(type STREQUAL "INTERFACE_LIBRARY")
      continue()
    elseif(imported)
      set_property(TARGET ${target} PROPERTY CUDA_SEPARABLE_COMPILATION ON)
      _cdp_remember_imported_later()
    else()
      set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES cdp::runtime)
    endif()
  endforeach()
endfunction()
