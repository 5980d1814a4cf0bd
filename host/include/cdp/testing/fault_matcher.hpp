#pragma once

#include <catch2/matchers/catch_matchers.hpp>
#include <cdp/error.hpp>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace cdp::testing {

/// Matches a cdp::error. Each call returns a matcher that asks for one thing more.
class fault_matcher : public Catch::Matchers::MatcherBase<error> {
 public:
  explicit fault_matcher(error_kind kind) : kind_(kind) {}

  /// The message contains `words`.
  [[nodiscard]] fault_matcher saying(const std::string& words) const {
    return with("saying \"" + words + '"', [words](const error& fault) {
      return std::string(fault.what()).find(words) != std::string::npos;
    });
  }

  /// The call that failed is at that line.
  [[nodiscard]] fault_matcher at_line(int line) const {
    return with("at line " + std::to_string(line),
                [line](const error& fault) { return fault.line() == line; });
  }

  /// It arose in that wave.
  [[nodiscard]] fault_matcher in_wave(std::uint64_t wave) const {
    return with("in wave " + std::to_string(wave),
                [wave](const error& fault) { return fault.wave() == wave; });
  }

  /// The code given to `context::fail`.
  [[nodiscard]] fault_matcher with_code(int code) const {
    return with("with code " + std::to_string(code),
                [code](const error& fault) { return fault.user_code() == code; });
  }

  /// It has that status from CUDA.
  [[nodiscard]] fault_matcher with_status(cudaError_t status) const {
    return with(std::string("with ") + cudaGetErrorName(status),
                [status](const error& fault) { return fault.status() == status; });
  }

  /// The CUDA context is lost, or is not.
  [[nodiscard]] fault_matcher sticky(bool expected = true) const {
    return with(expected ? "sticky" : "not sticky",
                [expected](const error& fault) { return fault.sticky() == expected; });
  }

  /// For Catch2.
  bool match(const error& fault) const override {
    other_kind_ = fault.kind() == kind_ ? nullptr : detail::name_of(fault.kind());
    bool matches = other_kind_ == nullptr;
    for (const auto& test : tests_) matches = matches && test(fault);
    return matches;
  }

  /// For Catch2.
  std::string describe() const override {
    std::string text = std::string("is a fault of kind ") + detail::name_of(kind_);
    if (other_kind_ != nullptr) text += std::string(" (its kind is ") + other_kind_ + ")";
    return text + conditions_;
  }

 private:
  [[nodiscard]] fault_matcher with(const std::string& condition,
                                   std::function<bool(const error&)> test) const {
    fault_matcher stricter = *this;
    stricter.conditions_ += ", " + condition;
    stricter.tests_.push_back(std::move(test));
    return stricter;
  }

  error_kind kind_;
  std::string conditions_;
  std::vector<std::function<bool(const error&)>> tests_;
  mutable const char* other_kind_ = nullptr;
};

/// As in `CHECK_THROWS_MATCHES(gpu.wait(), cdp::error, is_fault(kind).with_code(3))`.
inline fault_matcher is_fault(error_kind kind) { return fault_matcher(kind); }

}  // namespace cdp::testing
