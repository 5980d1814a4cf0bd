# Runs PROGRAM, which checks its own result. PROBE is a sample, which exits with 77 without a GPU.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND "${PROBE}" RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE reason)
if(NOT status EQUAL 77)
  execute_process(COMMAND "${PROGRAM}" COMMAND_ERROR_IS_FATAL ANY)
elseif("$ENV{CDP_REQUIRE_GPU}" MATCHES "^0?$")
  message("Skipped: no GPU")
else()
  message(FATAL_ERROR "CDP_REQUIRE_GPU is set. ${reason}")
endif()
