# The commands of a case. Each leaves `status` and `output` for the require_ functions.
cmake_path(SET tests NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/..")
cmake_path(SET repository NORMALIZE "${tests}/../..")
set(build_type Release)
set(config Release)
set(launcher "")

function(run)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "")
  execute_process(
    COMMAND ${launcher} ${arg_UNPARSED_ARGUMENTS}
    WORKING_DIRECTORY "${FOLDER}"
    RESULT_VARIABLE status
    OUTPUT_VARIABLE output
    ERROR_VARIABLE output
  )
  return(PROPAGATE status output)
endfunction()

function(configure source build architectures options)
  if(NOT FRESH)
    file(READ "${SEED}/build/CMakeCache.txt" cache)
    string(REPLACE "${SEED}/build" "${build}" cache "${cache}")
    string(REPLACE "${SEED}/source" "${source}" cache "${cache}")
    file(WRITE "${build}/CMakeCache.txt" "${cache}")
    file(COPY "${SEED}/build/CMakeFiles/${CMAKE_VERSION}" DESTINATION "${build}/CMakeFiles")
  endif()
  if(NOT architectures STREQUAL "unset" AND NOT own_architectures)
    string(REPLACE ";" "\;" architectures "${architectures}")
    list(APPEND options "-DCMAKE_CUDA_ARCHITECTURES=${architectures}")
  endif()
  set(ENV{CXX} "${CXX}")
  set(ENV{CUDACXX} "${NVCC}")
  set(ENV{CMAKE_BUILD_TYPE} ${build_type})
  run(
    "${CMAKE_COMMAND}" -S "${source}" -B "${build}" -G "${GENERATOR}" --no-warn-unused-cli
    "-DCDPKIT=${repository}" "-DSOURCES=${FOLDER}/sources" ${options}
  )
  return(PROPAGATE status output)
endfunction()

function(build folder)
  run("${CMAKE_COMMAND}" --build "${folder}" --config ${config} --verbose ${ARGN})
  return(PROPAGATE status output)
endfunction()

# Installs, then moves the prefix, to a path with a space.
function(install_and_move folder prefix)
  run("${CMAKE_COMMAND}" --install "${folder}" --config ${config} --prefix "${FOLDER}/staging")
  require_success()
  file(RENAME "${FOLDER}/staging" "${prefix}")
  file(REMOVE_RECURSE "${folder}")
endfunction()

function(fail reason)
  message(NOTICE "${output}") # An error's text would be wrapped.
  message(FATAL_ERROR "${reason}")
endfunction()

function(require_success)
  if(NOT status EQUAL 0)
    fail("A step failed with ${status}.")
  endif()
endfunction()

function(require_output expected)
  string(REGEX REPLACE "[ \n]+" " " unwrapped "${output}")
  if(NOT expected STREQUAL "" AND NOT unwrapped MATCHES "${expected}")
    fail("The output should match '${expected}'.")
  endif()
endfunction()

function(require_failure expected)
  if(NOT status MATCHES "^[1-9][0-9]*$")
    fail("The step should fail with '${expected}'. It gave ${status}.")
  endif()
  require_output("${expected}")
endfunction()
