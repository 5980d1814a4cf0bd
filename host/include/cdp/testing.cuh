// The Catch2 harness: a visible skip where there is no GPU, and a way to look at a fault.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cdp/cdp.cuh>
#include <cstdlib>
#include <optional>
#include <string_view>

namespace cdp::testing {

/// Skips the current test if there is no usable GPU, or fails it if `CDP_REQUIRE_GPU` is set to
/// anything but 0.
inline void require_gpu() {
  const std::optional<std::string> reason = why_no_gpu();
  if (!reason) return;
  const char* setting = std::getenv("CDP_REQUIRE_GPU");
  const std::string_view required = setting == nullptr ? "" : setting;
  if (!required.empty() && required != "0") FAIL("CDP_REQUIRE_GPU is set. " << *reason);
  SKIP(*reason);
}

/// Waits for `gpu`, and returns the error that it throws. Fails the current test if there is none.
inline error require_fault(executor& gpu) {
  try {
    gpu.wait();
  } catch (const error& fault) {
    return fault;
  }
  FAIL("The run was expected to fault, and did not.");
  std::abort();  // FAIL throws.
}

}  // namespace cdp::testing
