#pragma once

#include <catch2/catch_test_macros.hpp>
#include <set>
#include <string>
#include <utility>

namespace cdp::detail {

/// Fails the running test at a line of the caller's choice, and carries on. For destructors too: it
/// does not throw, even under `--abort`.
inline void fail_test_at(const char* macro, const std::string& file, int line,
                         const std::string& message) noexcept {
  // Reporters keep the pointer until the program ends.
  static std::set<std::string> files;
  try {
    Catch::AssertionHandler handler(
        macro, {files.insert(file).first->c_str(), static_cast<std::size_t>(line)},
        Catch::StringRef(), Catch::ResultDisposition::ContinueOnFailure);
    handler.handleMessage(Catch::ResultWas::ExplicitFailure, std::string(message));
    handler.complete();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the failure has been counted.
  }
}

/// What must be reported before a test's own process exits; see testing/own_process.hpp.
class reports_at_end {
 public:
  reports_at_end(const reports_at_end&) = delete;
  reports_at_end& operator=(const reports_at_end&) = delete;

  static void report_all() {
    for (reports_at_end* each = newest(); each != nullptr; each = each->older_) each->report();
  }

  virtual void report() noexcept = 0;

 protected:
  reports_at_end() : older_(std::exchange(newest(), this)) {}
  virtual ~reports_at_end() { newest() = older_; }

 private:
  static reports_at_end*& newest() {
    static reports_at_end* last = nullptr;
    return last;
  }

  reports_at_end* older_;
};

}  // namespace cdp::detail
