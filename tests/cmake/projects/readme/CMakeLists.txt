cmake_minimum_required(VERSION 3.25)
project(readme LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

file(READ "${CDPKIT}/README.md" readme)
string(REGEX MATCH "```cpp\n([^`]+)```" block "${readme}")
string(
  REPLACE
  "int main() {"
  "int main() { if (cdp::why_no_gpu()) return 77;"
  code
  "${CMAKE_MATCH_1}"
)
file(WRITE "${CMAKE_BINARY_DIR}/app.cu" "${code}")

add_executable(app "${CMAKE_BINARY_DIR}/app.cu")
target_link_libraries(app PRIVATE cdp::cdp)

foreach(unwanted cdp-hello cdp-bench cdp-device-tests Catch2::Catch2)
  if(TARGET ${unwanted})
    message(FATAL_ERROR "A user of the library should not get ${unwanted}.")
  endif()
endforeach()
