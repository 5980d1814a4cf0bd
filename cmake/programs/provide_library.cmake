# _cdp_provide_library(<package> <version> CONDA <spec> GITHUB <owner/repository> TAG <tag>)
#
# Makes the targets of a library that the samples or tests need, from the first of: an installed
# copy, a copy in .deps/, conda-forge (with micromamba, mamba or conda), and a git clone of <tag>.
# Whatever is downloaded stays in .deps/, so a later configure needs no network. With
# OPTIONAL, there is no clone, and the targets may be missing. With HEADERS, a clone is not built, and
# the target <package> is its include/.
include_guard(GLOBAL)
include(FetchContent)

function(_cdp_install_from_conda spec prefix)
  find_program(conda NAMES micromamba mamba conda NO_CACHE)
  if(NOT conda)
    return()
  endif()
  message(STATUS "cdpkit: installing ${spec} from conda-forge into ${prefix}")
  execute_process(
    COMMAND
      "${conda}" create --yes --quiet --no-deps --override-channels -c conda-forge -p "${prefix}"
      ${spec}
    RESULT_VARIABLE status
    OUTPUT_VARIABLE log
    ERROR_VARIABLE log
  )
  if(NOT status EQUAL 0)
    file(REMOVE_RECURSE "${prefix}")
    message(STATUS "cdpkit: that failed:\n${log}")
  endif()
endfunction()

function(_cdp_provide_library package version)
  cmake_parse_arguments(PARSE_ARGV 2 arg "OPTIONAL;HEADERS" "CONDA;GITHUB;TAG" "")
  set(prefix "${PROJECT_SOURCE_DIR}/.deps/${package}")
  set(source "${PROJECT_SOURCE_DIR}/.deps/${package}-${arg_TAG}")

  find_package(${package} ${version} CONFIG QUIET GLOBAL PATHS "${prefix}")
  if(NOT ${package}_FOUND AND NOT EXISTS "${source}/CMakeLists.txt")
    _cdp_install_from_conda("${arg_CONDA}" "${prefix}")
    find_package(${package} ${version} CONFIG QUIET GLOBAL PATHS "${prefix}")
  endif()
  if(${package}_FOUND OR arg_OPTIONAL)
    return()
  endif()

  if(EXISTS "${source}/CMakeLists.txt")
    string(TOUPPER "${package}" upper)
    set(FETCHCONTENT_SOURCE_DIR_${upper} "${source}")
  else()
    message(STATUS "cdpkit: cloning ${arg_GITHUB} ${arg_TAG} into ${source}")
  endif()
  set(built .)
  if(arg_HEADERS)
    set(built include)
    add_library(${package} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${package} INTERFACE "$<BUILD_INTERFACE:${source}/include>")
  endif()
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  FetchContent_Declare(
    ${package}
    GIT_REPOSITORY "https://github.com/${arg_GITHUB}.git"
    GIT_TAG ${arg_TAG}
    GIT_SHALLOW ON
    SOURCE_DIR
    "${source}"
    SOURCE_SUBDIR
    ${built}
    SYSTEM
  )
  FetchContent_MakeAvailable(${package})
endfunction()
