# Architectures that are legal, and seldom meant.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../toolkit/architectures.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/report.cmake")

# _cdp_warn_of_default(<target>)
#
# Warns, for the first such target alone, if its architecture is the one that CMake filled in.
function(_cdp_warn_of_default target)
  # CMake makes the same cache entry from CUDAARCHS, which a later run may not have.
  if(NOT "$ENV{CUDAARCHS}" STREQUAL "")
    set(_CDP_SAW_CUDAARCHS TRUE CACHE INTERNAL "")
  endif()
  get_property(warned GLOBAL PROPERTY _CDP_WARNED_OF_DEFAULT)
  get_property(help CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
  _cdp_property(written ${target} CUDA_ARCHITECTURES)
  if(
    warned
    OR _CDP_SAW_CUDAARCHS
    OR NOT help STREQUAL "CUDA architectures"
    OR NOT written STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}"
    OR NOT written MATCHES "^[0-9]+$"
  )
    return()
  endif()

  # The name is listed twice if the project has also set a normal variable.
  get_target_property(directory ${target} BINARY_DIR)
  get_directory_property(settings DIRECTORY "${directory}" VARIABLES)
  list(FILTER settings INCLUDE REGEX "^CMAKE_CUDA_ARCHITECTURES$")
  list(LENGTH settings count)
  _cdp_variable(variable ${target} CMAKE_CUDA_ARCHITECTURES)
  _cdp_nvcc_architectures(default ${target})
  if(NOT written STREQUAL default OR (count GREATER 1 AND variable STREQUAL written))
    return()
  endif()

  set_property(GLOBAL PROPERTY _CDP_WARNED_OF_DEFAULT TRUE)
  _cdp_warn(
    "'${target}' is built for sm_${written}, the default that CMake took from nvcc, because "
    "CMAKE_CUDA_ARCHITECTURES was not set when the target was made. Any later GPU must then "
    "compile and link its kernels at start-up. Name your GPUs, or ${written} if you mean it:\n"
    "  -DCMAKE_CUDA_ARCHITECTURES=90"
  )
endfunction()

# _cdp_warn_of_local_gpu(<target>)
#
# Warns if no GPU in this machine could run <target>, which may be meant for another machine.
function(_cdp_warn_of_local_gpu target)
  _cdp_local_architectures(local ${target})
  _cdp_physical(local "${local}")
  _cdp_codes(codes ${target})
  list(TRANSFORM codes REPLACE "[+].*" "")
  get_property(warned GLOBAL PROPERTY "_CDP_WARNED_OF_LOCAL/${codes}")
  if(warned OR NOT local OR NOT codes OR CMAKE_CROSSCOMPILING)
    return()
  endif()

  # By the driver's rules, not by trial: the GPU may be newer than the toolkit.
  foreach(gpu IN LISTS local)
    math(EXPR first_of_major "${gpu} / 10 * 10")
    foreach(code IN LISTS codes)
      string(REGEX MATCH "^[0-9]+" number "${code}")
      if(number GREATER gpu OR (code MATCHES "^[0-9]+a" AND NOT number EQUAL gpu))
        continue()
      elseif(number GREATER_EQUAL first_of_major OR code MATCHES "^[0-9]+(-virtual)?$")
        return()
      endif()
    endforeach()
  endforeach()

  set_property(GLOBAL PROPERTY "_CDP_WARNED_OF_LOCAL/${codes}" TRUE)
  list(GET local 0 gpu)
  _cdp_architectures_remedy(remedy ${target} "${codes};${gpu}")
  _cdp_warn(
    "'${target}' is built for \"${codes}\", which this machine's GPU, sm_${gpu}, cannot run: its "
    "launches would fail with cudaErrorSymbolNotFound. To run it here, add ${gpu}. ${remedy}"
  )
endfunction()
