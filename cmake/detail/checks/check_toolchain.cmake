# _cdp_check_toolchain(<usable> <target>)
#
# Refuses unless <target>'s directory has a CUDA compiler that can build it.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/../targets/properties.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/report.cmake")

function(_cdp_check_toolchain usable target)
  foreach(name IN ITEMS LOADED ID VERSION)
    _cdp_variable(compiler_${name} ${target} CMAKE_CUDA_COMPILER_${name})
  endforeach()
  get_property(toolkit_version GLOBAL PROPERTY _CDP_TOOLKIT_VERSION)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" toolkit "${toolkit_version}")
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" compiler "${compiler_VERSION}")

  set(${usable} FALSE PARENT_SCOPE)
  if(NOT compiler_LOADED)
    get_target_property(directory ${target} SOURCE_DIR)
    _cdp_refuse(
      "'${target}' needs a device link, but the CUDA language is not enabled in its directory, "
      "${directory}. Even a program with no CUDA source needs it, and a subdirectory cannot enable "
      "it for its parent. At the top of the project, write:\n"
      "  project(${CMAKE_PROJECT_NAME} LANGUAGES CXX CUDA)"
    )
  elseif(NOT compiler_ID STREQUAL "NVIDIA")
    _cdp_refuse(
      "'${target}' uses dynamic parallelism, but the CUDA compiler is ${compiler_ID} "
      "${compiler_VERSION}, with which CMake cannot build launches from the device. Configure a "
      "new build folder with:\n  -DCMAKE_CUDA_COMPILER=nvcc"
    )
  elseif(NOT compiler STREQUAL toolkit)
    _cdp_refuse(
      "'${target}' is compiled by nvcc ${compiler}, but the toolkit that was found, and so its "
      "cudadevrt, is ${toolkit}. Enable CUDA before adding cdpkit, or configure a new build folder "
      "with the compiler's own toolkit:\n  -DCUDAToolkit_ROOT=/path/to/cuda-${compiler}"
    )
  else()
    set(${usable} TRUE PARENT_SCOPE)
  endif()
endfunction()
