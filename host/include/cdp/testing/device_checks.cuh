#pragma once

#include <cdp/buffers.hpp>
#include <cdp/detail/testing/catch_failure.hpp>
#include <cdp/testing/check.cuh>
#include <cdp/testing/require_gpu.hpp>
#include <cstdint>
#include <string>
#include <vector>

namespace cdp::testing {

/// A CDP_CHECK that has failed.
struct failed_check {
  std::string expression;   ///< As it is written.
  std::string file;         ///< Of the check.
  int line = 0;             ///< Of the check.
  std::uint64_t count = 0;  ///< Of failures, or 0 if a crash has lost that.
  uint3 block{};            ///< Of the first.
  uint3 thread{};           ///< Of the first.
};

/// Collects the failures of CDP_CHECK on the current GPU while it lives, and at its end fails the
/// running test with each. Skips the test where there is no GPU. Keep it on the test's own stack,
/// or in its fixture. Of several, the newest collects.
class device_checks : detail::reports_at_end {
 public:
  explicit device_checks(source_location where = source_location::current())
      : where_(where), device_((require_gpu(), detail::current_device())), outer_(current()) {
    clear();
    point_checks_at(log_.data());
  }

  ~device_checks() override {
    device_checks::report();
    try {
      point_checks_at(outer_);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): no kernel can run any more.
    }
    current() = outer_;
  }

  /// Waits for the GPU, and returns the failures so far, which then do not fail the test. There is
  /// one for each check, for the first 64, and then one with no file for all others.
  [[nodiscard]] std::vector<failed_check> take() {
    const detail::device_scope scope(device_);
    detail::check_log log{};
    cudaError_t status = cudaDeviceSynchronize();
    if (status == cudaSuccess) {
      status = cudaMemcpy(&log, log_.data(), sizeof log, cudaMemcpyDefault);
    }
    detail::ignore(status);

    std::vector<failed_check> failures;
    for (std::size_t i = 0; i < reports_.size(); ++i) {
      const detail::check_report& first = reports_[i];
      if (std::exchange(reports_[i].posted, 0) == 0) continue;
      merge(failures,
            {first.expression, first.file, first.line, log.counts[i], first.block, first.thread});
    }
    if (const std::uint64_t more = log.counts[detail::max_check_reports]; more != 0) {
      failures.push_back({"other checks", "", 0, more});
    }
    if (status == cudaSuccess && !failures.empty()) clear();
    return failures;
  }

  /// Waits for the GPU, and fails the test now with each failure so far.
  void report() noexcept override {
    try {
      for (const failed_check& failure : take()) {
        const bool has_place = !failure.file.empty();
        detail::fail_test_at("CDP_CHECK", has_place ? failure.file : where_.file,
                             has_place ? failure.line : where_.line, text_of(failure));
      }
    } catch (const std::exception& problem) {
      detail::fail_test_at("CDP_CHECK", where_.file, where_.line, problem.what());
    }
  }

 private:
  static detail::check_log*& current() {
    static detail::check_log* log = nullptr;
    return log;
  }

  /// Several files can each have a copy of one check.
  static void merge(std::vector<failed_check>& failures, const failed_check& added) {
    for (failed_check& known : failures) {
      if (known.line == added.line && known.file == added.file &&
          known.expression == added.expression) {
        known.count += added.count;
        return;
      }
    }
    failures.push_back(added);
  }

  static std::string text_of(uint3 place) {
    return "(" + std::to_string(place.x) + ", " + std::to_string(place.y) + ", " +
           std::to_string(place.z) + ")";
  }

  static std::string text_of(const failed_check& failure) {
    const std::string times =
        failure.count == 1 ? "once" : std::to_string(failure.count) + " times";
    if (failure.file.empty()) return "Other checks than these failed " + times + " on the GPU.";
    return "CDP_CHECK( " + failure.expression + " )\nfailed on the GPU" +
           (failure.count == 0 ? " before a crash" : " " + times) + ", first in block " +
           text_of(failure.block) + ", thread " + text_of(failure.thread) + ".";
  }

  void clear() {
    for (detail::check_report& each : reports_) each.posted = 0;
    detail::check_log empty{};
    void* mapped = nullptr;
    check(cudaHostGetDevicePointer(&mapped, reports_.data(), 0), where_);
    empty.reports = static_cast<detail::check_report*>(mapped);
    check(cudaMemcpy(log_.data(), &empty, sizeof empty, cudaMemcpyDefault), where_);
    check(cudaStreamSynchronize(nullptr), where_);
  }

  void point_checks_at(detail::check_log* log) {
    const detail::device_scope scope(device_);
    for (const auto set : detail::check_pointer_entry::all()) {
      detail::require(
          set(log), "setting up CDP_CHECK", where_,
          "Check that every file that includes it is built for this GPU's architecture.");
    }
    // Those copies may still be on their way, and a kernel in another stream would not wait.
    check(cudaStreamSynchronize(nullptr), where_);
    current() = log;
  }

  source_location where_;
  int device_;
  detail::check_log* outer_;
  device_buffer<detail::check_log> log_{1};
  pinned_buffer<detail::check_report> reports_{detail::max_check_reports};
};

}  // namespace cdp::testing
