# Questions for the toolkit itself. What cudadevrt covers, and which code the linker takes for an
# architecture, both differ between toolkits, so there is no table of either.
#
# This runs nvcc directly: try_compile takes several times as long, and needs CUDA to be enabled in
# the top directory.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../targets/properties.cmake")

# _cdp_trial_setup(<target>)
#
# Sets `nvcc` (a command), `cudadevrt`, `folder` (for scratch files) and `toolkit` (a cache key).
macro(_cdp_trial_setup target)
  foreach(
    name
    IN
    ITEMS COMPILER COMPILER_VERSION HOST_COMPILER SIMULATE_ID FLAGS
  )
    _cdp_variable(cuda_${name} ${target} CMAKE_CUDA_${name})
  endforeach()
  set(nvcc "${cuda_COMPILER}" -Wno-deprecated-gpu-targets)
  if(NOT cuda_HOST_COMPILER AND cuda_SIMULATE_ID STREQUAL "MSVC")
    # Under Visual Studio's generators, cl.exe is not on the path.
    _cdp_variable(cuda_HOST_COMPILER ${target} CMAKE_CXX_COMPILER)
  endif()
  if(cuda_HOST_COMPILER)
    list(APPEND nvcc "-ccbin=${cuda_HOST_COMPILER}")
  endif()
  # Of the user's flags, only those without which nvcc may not start.
  string(
    REGEX MATCHALL
    "--?(allow-unsupported-compiler|(ccbin|compiler-bindir|target-dir|target-directory)[ =]+(\"[^\"]*\"|[^ ]+))"
    needed
    "${cuda_FLAGS}"
  )
  list(JOIN needed " " needed)
  separate_arguments(needed NATIVE_COMMAND "${needed}")
  list(APPEND nvcc ${needed})

  get_target_property(cudadevrt cdp::detail::cudadevrt IMPORTED_LOCATION)
  file(TIMESTAMP "${cudadevrt}" cudadevrt_time UTC)
  set(toolkit "${nvcc} ${cuda_COMPILER_VERSION} ${cudadevrt} ${cudadevrt_time}")
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/cdpkit")
endmacro()

macro(_cdp_run_nvcc)
  file(MAKE_DIRECTORY "${folder}")
  execute_process(
    COMMAND ${nvcc} ${ARGN}
    WORKING_DIRECTORY "${folder}"
    RESULT_VARIABLE status
    OUTPUT_VARIABLE log
    ERROR_VARIABLE log
    TIMEOUT 300
  )
endmacro()

# _cdp_trial_link(<result> <target> CODE <code> FOR <sm> [LTO <bool>] [REGISTERS <limit>])
#
# Compiles a kernel that copies and launches, as <code> (see architectures.cmake), and device-links
# it for <sm> with <target>'s compiler. <result>_log gets the tools' output, and <result> one of:
#   linked       the kernel is in the image
#   dropped      the link succeeded without it
#   unsupported  nvcc does not know the architecture
#   untried      nvcc could not compile at all
#   failed       the link failed
# Only links that succeed are cached, so a repaired toolkit is tried again.
function(_cdp_trial_link result target)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "CODE;FOR;LTO;REGISTERS" "")
  _cdp_trial_setup(${target})

  string(REGEX MATCH "^[0-9]+[a-z]?" number "${arg_CODE}")
  set(kinds "")
  if(NOT arg_CODE MATCHES "-real")
    list(APPEND kinds compute_${number})
  endif()
  if(arg_CODE MATCHES "[+]lto")
    list(APPEND kinds lto_${number})
  elseif(NOT arg_CODE MATCHES "-virtual")
    list(APPEND kinds sm_${number})
  endif()
  list(TRANSFORM kinds PREPEND "-gencode=arch=compute_${number},code=" OUTPUT_VARIABLE compile)
  if(arg_REGISTERS)
    list(APPEND compile -maxrregcount=${arg_REGISTERS})
  endif()
  set(link -gencode=arch=compute_${arg_FOR},code=sm_${arg_FOR})
  if(arg_LTO)
    list(APPEND link -dlto)
  endif()

  string(MD5 object "${toolkit} ${compile}")
  string(MD5 key "${object} ${link}")
  set(outcome "$CACHE{_CDP_TRIAL_${key}}")
  set(log "")
  if(outcome STREQUAL "")
    message(VERBOSE "cdpkit: trying to link ${arg_CODE} for sm_${arg_FOR}")
    set(status 0)
    if(NOT EXISTS "${folder}/${object}.o")
      _cdp_run_nvcc(-rdc=true -c ${compile} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/trial.cu" -o ${object}.o)
      set(outcome untried)
    endif()
    if(status EQUAL 0)
      _cdp_run_nvcc(-dlink -cubin ${link} ${object}.o "${cudadevrt}" -o linked.cubin)
      set(outcome failed)
    endif()

    if(status EQUAL 0)
      file(STRINGS "${folder}/linked.cubin" kernel REGEX "cdp_trial_parent" LIMIT_COUNT 1)
      set(outcome dropped)
      if(kernel)
        set(outcome linked)
      endif()
      set(_CDP_TRIAL_${key} ${outcome} CACHE INTERNAL "${arg_CODE} for sm_${arg_FOR}")
    elseif(log MATCHES "Unsupported gpu architecture")
      set(outcome unsupported)
    endif()
  endif()

  string(STRIP "${log}" log)
  string(REPLACE "\n" "\n  " log "\n${log}")
  set(${result} ${outcome} PARENT_SCOPE)
  set(${result}_log "${log}" PARENT_SCOPE)
endfunction()

# _cdp_nvcc_architectures(<result> <target> [<flag>])
#
# What nvcc builds for with <flag>, or by default, as a value for CUDA_ARCHITECTURES.
function(_cdp_nvcc_architectures result target)
  _cdp_trial_setup(${target})
  string(MD5 key "${toolkit} ${ARGN}")
  if(NOT _CDP_ARCHITECTURES_${key})
    _cdp_run_nvcc(--dryrun -fatbin ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/trial.cu")
    string(REGEX MATCHALL "kind=elf,sm=[0-9]+" images "${log}")
    set(found "")
    foreach(image IN LISTS images)
      string(REGEX MATCH "[0-9]+" number "${image}")
      if(log MATCHES "kind=ptx,sm=${number},")
        list(APPEND found ${number})
      else()
        list(APPEND found ${number}-real)
      endif()
    endforeach()
    set(_CDP_ARCHITECTURES_${key} "${found}" CACHE INTERNAL "nvcc's architectures with '${ARGN}'")
  endif()
  set(${result} "${_CDP_ARCHITECTURES_${key}}" PARENT_SCOPE)
endfunction()
