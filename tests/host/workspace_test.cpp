#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cdp/detail/executor/workspace_plan.hpp>
#include <memory>

using namespace cdp::detail;

TEST_CASE("a workspace's parts fit in it without overlap") {
  const std::size_t bytes =
      GENERATE(min_workspace_bytes, min_workspace_bytes + 1, std::size_t{1000003}, 256 * mebibyte);
  const std::size_t misalignment = GENERATE(0, 1, 128, 255);
  const std::unique_ptr<char[]> owned(new char[bytes + 2 * std::size_t{cell_bytes}]);
  char* memory = reinterpret_cast<char*>(state_in(owned.get())) + misalignment;
  const workspace_layout layout = plan_workspace(memory, bytes);
  const char* start = reinterpret_cast<char*>(state_in(memory));
  const auto offset = [&](const void* part) {
    return static_cast<std::size_t>(static_cast<const char*>(part) - start);
  };

  CHECK(start >= memory);
  CHECK(offset(layout.stack) >= cleared_bytes(layout));
  CHECK(offset(layout.stack) % alignof(closed_queue) == 0);
  CHECK(offset(layout.stack_pages) >= offset(layout.stack + layout.pool_pages));
  CHECK(offset(layout.stack_pages + layout.pool_pages) <=
        std::size_t{layout.first_cell} * cell_bytes);
  CHECK(std::size_t{layout.scratch_cell(0)} * cell_bytes <= offset(memory + bytes));
  CHECK(workspace_bytes_for(layout.pool_pages) <= bytes);
  CHECK(workspace_bytes_for(layout.pool_pages + 1) > bytes);
}

TEST_CASE("the suggested workspace covers the demand and at least doubles") {
  CHECK(suggested_workspace_bytes(min_workspace_bytes, 0) == mebibyte);
  CHECK(suggested_workspace_bytes(256 * mebibyte, 10) == 512 * mebibyte);
  CHECK(suggested_workspace_bytes(mebibyte, 4096) == 64 * mebibyte);
}
