#pragma once

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cdp/executor.cuh>
#include <cdp/testing/device_checks.cuh>
#include <cstdlib>

namespace cdp::testing {

/// Strict mode, with Catch2's seed for this run of the tests, which `--rng-seed` repeats.
inline executor_options strict_options() {
  executor_options options;
  options.strict = true;
  options.seed = Catch::getSeed();
  return options;
}

/// A fixture for TEST_CASE_METHOD. It skips the test where there is no GPU, and gives it an
/// executor. At its end it fails the test with each failed CDP_CHECK, and with a fault that nobody
/// waited for. Derive from it to choose the options.
struct gpu_fixture {
  device_checks checks;  ///< Collects the failures of CDP_CHECK.
  executor gpu;          ///< For the test's runs.

  explicit gpu_fixture(const executor_options& options = {}) : gpu(options) {}

 private:
  class unseen_faults : detail::reports_at_end {
   public:
    explicit unseen_faults(executor& watched) : gpu_(&watched) {}
    ~unseen_faults() override { unseen_faults::report(); }

   private:
    void report() noexcept override {
      const detail::run_channel* channel = channel_of(*gpu_);
      if (channel == nullptr || detail::has_reported_crash(*channel)) return;
      try {
        gpu_->wait();
      } catch (const error& fault) {
        if (fault.kind() == error_kind::cancelled) return;
        detail::fail_test_at(
            "wait", fault.file(), fault.line(),
            std::string("The test did not wait for a run that failed: ") + fault.what());
      }
    }

    executor* gpu_;
  };

  unseen_faults unseen_{gpu};
};

/// The same, in strict mode.
struct strict_gpu : gpu_fixture {
  strict_gpu() : gpu_fixture(strict_options()) {}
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
