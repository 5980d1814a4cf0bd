cmake_minimum_required(VERSION 3.25)
project(readme LANGUAGES CXX CUDA)
add_subdirectory("${CDPKIT}" cdpkit)

file(READ "${CDPKIT}/README.md" readme)
string(REGEX MATCH "```cpp\n([^`]+)```.*```cpp\n([^`]+)```" blocks "${readme}")
set(code "${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
string(
  APPEND code
  [[
#include <thrust/device_vector.h>

#include <vector>

// Vertex 0 leads to 1 and 2, both of those to 3, and nothing to 4.
bool searches(cdp::executor& gpu) {
  const thrust::device_vector<int> offset = std::vector{0, 2, 3, 5, 5, 6};
  const thrust::device_vector<int> edge = std::vector{1, 2, 3, 3, 0, 3};
  thrust::device_vector<int> level = std::vector{0, -1, -1, -1, -1};
  search(gpu, 5, offset.data().get(), edge.data().get(), level.data().get());
  return level == thrust::device_vector<int>(std::vector{0, 1, 1, 2, -1});
}

int main() {
  if (cdp::why_no_gpu()) return 77;
  thrust::device_vector<float> source(1000, 21), staged(1000);
  thrust::device_vector<int> count(1, 600);
  cdp::executor gpu;
  gpu.run_kernel(parent, {1, 1}, staged, source, count);
  gpu.wait();
  return staged[599] == 42 && staged[600] == 0 && searches(gpu) ? 0 : 1;
}
]]
)
file(WRITE "${CMAKE_BINARY_DIR}/app.cu" "${code}")

add_executable(app "${CMAKE_BINARY_DIR}/app.cu")
target_link_libraries(app PRIVATE cdp::cdp)

foreach(
  unwanted
  cdp-hello
  cdp-tutorial
  cdp-bench
  cdp-device-tests
  Catch2::Catch2
)
  if(TARGET ${unwanted})
    message(FATAL_ERROR "A user of the library should not get ${unwanted}.")
  endif()
endforeach()
