// The part of <cdp/testing.cuh> that is plain C++.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cdp/devices.hpp>
#include <cstdlib>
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

}  // namespace cdp::testing
