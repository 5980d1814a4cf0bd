# Where a target's architectures come from, so that a remedy names the setting that is in force.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../checks/report.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/trial.cmake")

# _cdp_flag_codes(<result> <target>)
#
# The codes that -gencode, -arch and -code add to <target>'s; see architectures.cmake. Only the flags
# count that reach the device link too, which a target's compile options do not.
function(_cdp_flag_codes result target)
  string(TOUPPER "${_cdp_config}" config)
  _cdp_variable(common ${target} CMAKE_CUDA_FLAGS)
  _cdp_variable(special ${target} CMAKE_CUDA_FLAGS_${config})
  set(flags " $ENV{NVCC_PREPEND_FLAGS} ${common} ${special} $ENV{NVCC_APPEND_FLAGS}")
  string(REGEX REPLACE "[][\"'\\]" "" flags "${flags}")

  string(REGEX MATCHALL "[-,= ]code[ =]+((sm|compute|lto)_[0-9]+[a-z]?,?)+" lists "${flags}")
  string(REGEX MATCHALL "(sm|compute|lto)_[0-9]+[a-z]?" codes "${lists}")
  if(flags MATCHES ".* --?(arch|gpu-architecture)[ =]+([^ ]+)")
    set(given "${CMAKE_MATCH_2}")
    if(given MATCHES "^(native|all|all-major)$")
      _cdp_spell_out(given ${target} ${given})
    endif()
    if(NOT flags MATCHES " --?(gpu-)?code[ =]")
      string(REGEX REPLACE "^sm_" "" given "${given}")
      list(APPEND codes ${given})
    endif()
  endif()
  list(TRANSFORM codes REPLACE "^(sm|lto)_(.+)" "\\2-real")
  list(TRANSFORM codes REPLACE "^compute_(.+)" "\\1-virtual")
  set(${result} "${codes}" PARENT_SCOPE)
endfunction()

# _cdp_flag_remedy(<result> <target> <sm>)
#
# How to be rid of <sm> if flags add it, or else nothing.
function(_cdp_flag_remedy result target sm)
  _cdp_flag_codes(codes ${target})
  _cdp_variable(has_torch ${target} Torch_FOUND)
  if(NOT codes MATCHES "(^|;)${sm}(-|;|$)")
    set(remedy "")
  elseif(has_torch)
    string(
      CONCAT remedy
      "find_package(Torch) adds sm_${sm} to CMAKE_CUDA_FLAGS. Leave it out of the list that Torch "
      "reads, as in:\n  -DTORCH_CUDA_ARCH_LIST=9.0"
    )
  else()
    set(
      remedy
      "Remove the -gencode or -arch flag for sm_${sm} from CMAKE_CUDA_FLAGS or NVCC_*_FLAGS."
    )
  endif()
  set(${result} "${remedy}" PARENT_SCOPE)
endfunction()

# _cdp_architectures_remedy(<result> <target> <architectures>)
#
# How to give <target> those. It offers -D only where that would reach the target.
function(_cdp_architectures_remedy result target architectures)
  _cdp_property(written ${target} CUDA_ARCHITECTURES)
  _cdp_variable(variable ${target} CMAKE_CUDA_ARCHITECTURES)
  _cdp_variable(has_torch ${target} Torch_FOUND)
  _cdp_property_line(line ${target} CUDA_ARCHITECTURES "${architectures}")
  set(overrides "overrides -DCMAKE_CUDA_ARCHITECTURES, so write:${line}")
  if(written STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}")
    if(architectures MATCHES ";")
      set(architectures "\"${architectures}\"")
    endif()
    set(remedy "Configure with -DCMAKE_CUDA_ARCHITECTURES=${architectures}, or write:${line}")
  elseif(NOT written STREQUAL variable)
    set(remedy "The target has a setting of its own, which ${overrides}")
  elseif(has_torch AND NOT written)
    set(remedy "find_package(Torch) ${overrides}")
  else()
    set(remedy "A set() in this project, a package or a toolchain file ${overrides}")
  endif()
  set(${result} "${remedy}" PARENT_SCOPE)
endfunction()

# _cdp_local_architectures(<result> <target>)
#
# Those of this machine's GPUs. With none, CMake's variable holds an error message.
function(_cdp_local_architectures result target)
  _cdp_variable(found ${target} CMAKE_CUDA_ARCHITECTURES_NATIVE)
  list(FILTER found INCLUDE REGEX "^[0-9]+(-real)?$")
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# _cdp_spell_out(<result> <target> <native|all|all-major>)
function(_cdp_spell_out result target word)
  if(word STREQUAL "native")
    _cdp_local_architectures(codes ${target})
  else()
    _cdp_nvcc_architectures(codes ${target} -arch=${word})
  endif()
  set(${result} "${codes}" PARENT_SCOPE)
endfunction()
