# _cdp_enforce()
#
# The pass at the end of the top directory: checks and completes every target that reaches
# cdp::runtime, in every configuration. The functions below it read two of its variables:
#   _cdp_config  the configuration
#   _cdp_doubt   whether links that depend on an unknown generator expression count
include_guard(GLOBAL)
foreach(
  _cdp_module
  IN
  ITEMS
    checks/check_architectures
    checks/check_device_link
    checks/check_flags
    checks/check_toolchain
    targets/configure_target
    targets/indirect_calls
    targets/runtime_source
    checks/warn_architectures
    checks/warn_shared_calls
)
  include("${CMAKE_CURRENT_LIST_DIR}/${_cdp_module}.cmake")
endforeach()
unset(_cdp_module)

function(_cdp_enforce)
  _cdp_built_targets(targets)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configs "${CMAKE_BUILD_TYPE}")
  if(multi_config)
    set(configs "${CMAKE_CONFIGURATION_TYPES}")
  endif()
  list(LENGTH configs config_count)

  if(config_count EQUAL 0)
    set(config_count 1)
    _cdp_enforce_in("" "${targets}")
  endif()
  foreach(config IN LISTS configs)
    _cdp_enforce_in("${config}" "${targets}")
  endforeach()

  # The property holds for all configurations. For some alone, the usage requirement does the work.
  foreach(target IN LISTS targets)
    get_property(separable_in GLOBAL PROPERTY _CDP_SEPARABLE_IN/${target})
    list(LENGTH separable_in count)
    if(count EQUAL config_count)
      _cdp_plan(${target} CUDA_SEPARABLE_COMPILATION ON)
    endif()
    get_property(runs_in GLOBAL PROPERTY _CDP_RUNS_IN/${target})
    list(LENGTH runs_in count)
    if(count EQUAL config_count)
      _cdp_plan_runtime_source(${target})
    endif()
  endforeach()
  _cdp_apply_plans()
endfunction()

function(_cdp_enforce_in _cdp_config targets)
  _cdp_candidates(candidates "${targets}")
  foreach(target IN LISTS candidates)
    # A target that was made before CUDA was enabled has none.
    _cdp_property(architectures ${target} CUDA_ARCHITECTURES)
    _cdp_variable(variable ${target} CMAKE_CUDA_ARCHITECTURES)
    if(architectures STREQUAL "" AND NOT variable STREQUAL "")
      set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES "${variable}")
    endif()
  endforeach()

  # What is certain is refused. What is only possible is built correctly, and warned of.
  set(_cdp_doubt FALSE)
  _cdp_check_targets("${candidates}")
  set(_cdp_doubt TRUE)
  foreach(target IN LISTS candidates)
    _cdp_reaches(possible ${target} LINK cdp::runtime)
    if(possible)
      _cdp_plan_consumer(${target})
    endif()
  endforeach()
  _cdp_check_targets("${candidates}")
endfunction()

function(_cdp_check_targets candidates)
  # Each target alone first, so that a library's own fault is not reported as its consumer's.
  set(consumers "")
  foreach(target IN LISTS candidates)
    _cdp_reaches(links_runtime ${target} LINK cdp::runtime)
    if(NOT links_runtime)
      _cdp_check_held_objects(${target})
      continue()
    endif()
    _cdp_check_own_code(usable ${target})
    if(usable)
      list(APPEND consumers ${target})
    endif()
  endforeach()
  foreach(target IN LISTS consumers)
    _cdp_check_link(${target})
  endforeach()
endfunction()

function(_cdp_check_own_code result target)
  _cdp_property(type ${target} TYPE)
  _cdp_has_relocatable_code(has_code ${target})
  set(usable TRUE)
  if(has_code OR NOT type MATCHES "^(STATIC|OBJECT)")
    _cdp_check_toolchain(usable ${target})
  endif()

  if(has_code AND usable)
    _cdp_warn_of_default(${target})
    _cdp_check_architectures(${target})
    _cdp_check_flags(${target})
  endif()
  if(NOT _cdp_doubt)
    if(has_code)
      set_property(GLOBAL APPEND PROPERTY _CDP_SEPARABLE_IN/${target} "in ${_cdp_config}")
    endif()
    _cdp_reaches(has_crew ${target} LINK cdp::cdp)
    if(has_code AND has_crew)
      _cdp_allow_indirect_calls(${target})
      _cdp_wants_runtime_source(starts_runs ${target})
      if(starts_runs)
        set_property(GLOBAL APPEND PROPERTY _CDP_RUNS_IN/${target} "in ${_cdp_config}")
      endif()
    endif()
    _cdp_reaches(tests ${target} LINK cdp::testing)
    if(tests)
      _cdp_plan(${target} LINK_LAST Catch2::Catch2WithMain)
    endif()
  endif()
  set(${result} ${usable} PARENT_SCOPE)
endfunction()

function(_cdp_check_link target)
  _cdp_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)" AND NOT _cdp_doubt)
    _cdp_plan_export(${target})
  endif()
  _cdp_device_link(link ${target})
  if(NOT link_wanted)
    return()
  endif()

  _cdp_check_resolved(needs_link ${target} "${link_resolved}" "${link_parts}")
  if(NOT needs_link)
    _cdp_check_link_settings(${target} "")
    if(NOT _cdp_doubt)
      _cdp_plan(${target} CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
    endif()
    return()
  endif()

  _cdp_check_link_settings(${target} "${link_parts}")
  _cdp_warn_of_default(${target})
  _cdp_check_architectures(${target})
  _cdp_check_lto(${target})
  foreach(part IN LISTS link_parts)
    _cdp_check_coverage(${target} "${part}")
  endforeach()
  _cdp_warn_of_local_gpu(${target})
  _cdp_warn_of_shared_calls(${target} "${link_parts}")
  if(NOT _cdp_doubt AND NOT type STREQUAL "STATIC_LIBRARY")
    _cdp_plan_link_order(${target})
  endif()
endfunction()
