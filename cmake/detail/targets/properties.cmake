# Reading targets from the top directory, which cannot see those imported in a subdirectory.
include_guard(GLOBAL)

# _cdp_remember_imported_later()
#
# At the end of the current directory, copies what the pass needs of its imported targets. Making
# them global would clash with the same package found in another directory.
function(_cdp_remember_imported_later)
  cmake_language(DEFER CALL _cdp_remember_imported)
endfunction()

function(_cdp_remember_imported)
  get_directory_property(targets IMPORTED_TARGETS)
  set(
    properties
    TYPE IMPORTED
    CDP_DEVICE_CODE
    CUDA_ARCHITECTURES
    CUDA_RESOLVE_DEVICE_SYMBOLS
    CUDA_SEPARABLE_COMPILATION
    INTERFACE_COMPILE_DEFINITIONS
    INTERFACE_COMPILE_OPTIONS
    INTERFACE_LINK_LIBRARIES
    INTERFACE_LINK_LIBRARIES_DIRECT
    INTERFACE_SOURCES
  )
  foreach(target IN LISTS targets)
    foreach(property IN LISTS properties)
      get_property(value TARGET "${target}" PROPERTY ${property})
      set_property(GLOBAL PROPERTY "_CDP_IMPORTED/${target}/${property}" "${value}")
    endforeach()
  endforeach()
endfunction()

# _cdp_property(<result> <target> <property>)
#
# Empty if the property is not set, or if <target> is no target.
function(_cdp_property result target property)
  if(TARGET "${target}")
    get_property(value TARGET "${target}" PROPERTY ${property})
  else()
    get_property(value GLOBAL PROPERTY "_CDP_IMPORTED/${target}/${property}")
  endif()
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

# _cdp_real_name(<result> <name>)
#
# The target behind an alias. Empty if <name> is no target.
function(_cdp_real_name result name)
  _cdp_property(type "${name}" TYPE)
  _cdp_property(aliased "${name}" ALIASED_TARGET)
  if(type STREQUAL "")
    set(name "")
  elseif(NOT aliased STREQUAL "")
    set(name "${aliased}")
  endif()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

# _cdp_variable(<result> <target> <variable>)
#
# The value at the end of <target>'s directory, which is the one that CMake builds it with.
function(_cdp_variable result target variable)
  get_target_property(directory ${target} BINARY_DIR)
  get_directory_property(value DIRECTORY "${directory}" DEFINITION ${variable})
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

# _cdp_built_targets(<result>)
#
# Every library and program that the project compiles.
function(_cdp_built_targets result)
  set(built "")
  set(pending "${CMAKE_SOURCE_DIR}")
  while(NOT pending STREQUAL "")
    list(POP_FRONT pending directory)
    get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
    list(APPEND pending ${children})
    get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(type ${target} TYPE)
      if(type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE|OBJECT)_LIBRARY)$")
        list(APPEND built ${target})
      endif()
    endforeach()
  endwhile()
  set(${result} "${built}" PARENT_SCOPE)
endfunction()
