// The Catch2 harness: a visible skip where there is no GPU, and a way to look at a fault.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cdp/cdp.cuh>
#include <cdp/detail/require_gpu.hpp>
#include <cstdlib>

namespace cdp::testing {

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
