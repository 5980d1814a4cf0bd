# _cdp_load(<result> <include directory>...)
#
# The way in for both add_subdirectory and find_package: finds the toolkit, defines the targets, and
# schedules the checks. If it cannot, it says why in <result>. A second call adds nothing.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/../cdp_add_test.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../cdp_enable.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/targets/define_targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/enforce.cmake")

function(_cdp_load result)
  set(${result} "" PARENT_SCOPE)
  # A user's package finds this one from the directory that will hold its own imported targets.
  _cdp_remember_imported_later()
  if(TARGET cdp::runtime)
    return()
  endif()

  if(
    NOT CMAKE_CXX_COMPILER_LOADED
    AND NOT CMAKE_C_COMPILER_LOADED
    AND NOT CMAKE_CUDA_COMPILER_LOADED
  )
    string(
      CONCAT ${result}
      "cdpkit: no language is enabled where cdpkit is added, so the CUDA Toolkit cannot be found. "
      "Before that, write:\n  project(${CMAKE_PROJECT_NAME} LANGUAGES CXX CUDA)"
    )
    return(PROPAGATE ${result})
  endif()

  if(NOT CMAKE_CXX_COMPILER_LOADED AND NOT CMAKE_C_COMPILER_LOADED)
    # If either is named, even by a preset alone, FindCUDAToolkit takes its language to be enabled.
    set(CMAKE_C_COMPILER "")
    set(CMAKE_CXX_COMPILER "")
  endif()
  if(NOT CMAKE_CUDA_COMPILER_LOADED AND NOT CUDAToolkit_ROOT AND NOT DEFINED ENV{CUDAToolkit_ROOT})
    _cdp_find_named_toolkit()
  endif()
  # The compiler's own libraries first: FindCUDAToolkit prefers any copy in a system folder.
  list(PREPEND CMAKE_LIBRARY_PATH ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})
  find_package(CUDAToolkit QUIET)
  set(version "${CUDAToolkit_VERSION}")
  if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA" AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS version)
    set(version "${CMAKE_CUDA_COMPILER_VERSION}")
  endif()
  if(NOT CUDAToolkit_FOUND OR version VERSION_LESS 12.0)
    set(cause "no CUDA Toolkit was found")
    if(CUDAToolkit_FOUND)
      set(cause "the CUDA Toolkit is ${version}")
    endif()
    string(
      CONCAT ${result}
      "cdpkit: ${cause}, and cdp::runtime needs the device runtime of 12.0 or later (CDP2). "
      "Configure a new build folder with a later toolkit:\n"
      "  -DCMAKE_CUDA_COMPILER=/path/to/cuda/bin/nvcc -DCUDAToolkit_ROOT=/path/to/cuda"
    )
    return(PROPAGATE ${result})
  endif()

  # A path that the user names is taken as it is, and find_library then does not search.
  if(CDP_CUDADEVRT_LIBRARY)
    set(_cdp_cudadevrt "${CDP_CUDADEVRT_LIBRARY}")
  endif()
  find_library(
    _cdp_cudadevrt
    cudadevrt
    HINTS ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES} "${CUDAToolkit_LIBRARY_DIR}" NO_CACHE
    NO_DEFAULT_PATH
    NO_CMAKE_FIND_ROOT_PATH
  )
  if(NOT EXISTS "${_cdp_cudadevrt}")
    string(
      CONCAT ${result}
      "cdpkit: cudadevrt, which launches from the device need, is missing: CDP_CUDADEVRT_LIBRARY "
      "is \"${CDP_CUDADEVRT_LIBRARY}\". Install the toolkit's static runtime in "
      "${CUDAToolkit_LIBRARY_DIR}, or configure with:\n"
      "  -DCDP_CUDADEVRT_LIBRARY=/path/to/libcudadevrt.a"
    )
    return(PROPAGATE ${result})
  endif()

  _cdp_define_targets("${_cdp_cudadevrt}" ${ARGN})
  set_property(GLOBAL PROPERTY _CDP_TOOLKIT_VERSION "${CUDAToolkit_VERSION}")
  set_property(GLOBAL PROPERTY _CDP_DEVICE_LINK_POLICY "${_cdp_device_link_policy}")
  # Deferred twice, so that it also follows the calls that the project itself defers.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL cmake_language DEFER CALL _cdp_enforce)
endfunction()

# CUDA may yet be enabled, with a compiler that is named already, and is not the first on the path.
function(_cdp_find_named_toolkit)
  set(nvcc "$ENV{CUDACXX}")
  if(CMAKE_CUDA_COMPILER)
    set(nvcc "${CMAKE_CUDA_COMPILER}")
  endif()
  if(nvcc)
    execute_process(COMMAND "${nvcc}" --dryrun -E none.cu ERROR_VARIABLE log OUTPUT_QUIET)
    if(log MATCHES "#\\$ TOP=([^\r\n]+)")
      file(REAL_PATH "${CMAKE_MATCH_1}" root)
      set(CUDAToolkit_ROOT "${root}" PARENT_SCOPE)
      set(CMAKE_LIBRARY_PATH "${root}/lib64" "${root}/lib" ${CMAKE_LIBRARY_PATH} PARENT_SCOPE)
    endif()
  endif()
endfunction()
