# cmake -DPAGE=<lesson.md> -DPROGRAM=<lesson> -P check_output.cmake
#
# The program must print the page's first block of text. Numbers with a decimal point are times, and
# may differ. So may the order of lines that start with one, since a summary sorts them by it.
cmake_minimum_required(VERSION 3.25)

function(without_times variable)
  string(REGEX REPLACE " *[0-9]+[.][0-9]+" " TIME" text "${${variable}}")
  string(REGEX REPLACE " +\n" "\n" text "${text}")
  string(REGEX MATCHALL "\n TIME[^\n]*" timed "${text}")
  string(REGEX REPLACE "\n TIME[^\n]*" "" text "${text}")
  string(REGEX REPLACE "\n+$" "" text "${text}")
  list(SORT timed)
  set(${variable} "${text}${timed}" PARENT_SCOPE)
endfunction()

execute_process(
  COMMAND "${PROGRAM}"
  RESULT_VARIABLE status
  OUTPUT_VARIABLE printed
  ERROR_VARIABLE errors
)
if(
  status EQUAL 1
  AND errors MATCHES "It needs an NVIDIA GPU"
  AND "$ENV{CDP_REQUIRE_GPU}" MATCHES "^0?$"
)
  message("Skipped: ${errors}")
  return()
elseif(NOT status EQUAL 0)
  message(FATAL_ERROR "${PROGRAM} ended with '${status}':\n${printed}${errors}")
endif()
message("${printed}")

file(READ "${PAGE}" page)
string(REGEX MATCH "```text\n(.*)" shown "${page}")
string(REGEX REPLACE "```.*" "" shown "${CMAKE_MATCH_1}")
without_times(shown)
without_times(printed)
if(NOT printed STREQUAL shown)
  message(FATAL_ERROR "That is not what ${PAGE} shows.")
endif()
