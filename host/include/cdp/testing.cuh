// The Catch2 harness: a visible skip where there is no GPU, strict mode, and a way to look at a
// fault.
#pragma once

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cdp/cdp.cuh>
#include <cdp/detail/require_gpu.hpp>
#include <cstdlib>

namespace cdp::testing {

/// Strict mode, with Catch2's seed for this run of the tests, which `--rng-seed` repeats.
inline executor_options strict_options() {
  executor_options options;
  options.strict = true;
  options.seed = Catch::getSeed();
  return options;
}

/// A fixture for TEST_CASE_METHOD: skips the test where there is no GPU, and gives it an executor
/// in strict mode.
struct strict_gpu {
  executor gpu{(require_gpu(), strict_options())};
};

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
