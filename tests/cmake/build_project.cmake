# Configures and builds a test project from scratch. With FAILS_AT, that step must fail, and its
# output must match MESSAGE.
cmake_minimum_required(VERSION 3.25)

macro(finish_step step)
  if(FAILS_AT STREQUAL "${step}")
    string(REGEX REPLACE "[ \n]+" " " unwrapped "${output}")
    if(status EQUAL 0 OR NOT unwrapped MATCHES "${MESSAGE}")
      message(
        FATAL_ERROR
        "The ${step} step should fail with '${MESSAGE}'. It gave ${status}:\n${output}"
      )
    endif()
    return()
  elseif(NOT status EQUAL 0)
    message(FATAL_ERROR "The ${step} step failed:\n${output}")
  endif()
endmacro()

file(REMOVE_RECURSE "${BUILD}")
execute_process(
  COMMAND
    "${CMAKE_COMMAND}" -S "${SOURCE}" -B "${BUILD}" -G "${GENERATOR}" "-DCDPKIT=${CDPKIT}"
    "-DCMAKE_CXX_COMPILER=${CXX}" "-DCMAKE_CUDA_COMPILER=${NVCC}"
    "-DCMAKE_CUDA_ARCHITECTURES=${ARCHITECTURES}" ${OPTIONS}
  RESULT_VARIABLE status
  OUTPUT_VARIABLE output
  ERROR_VARIABLE output
)
finish_step(configure)

execute_process(
  COMMAND "${CMAKE_COMMAND}" --build "${BUILD}"
  RESULT_VARIABLE status
  OUTPUT_VARIABLE output
  ERROR_VARIABLE output
)
finish_step(build)
