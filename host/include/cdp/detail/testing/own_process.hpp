// The two ends of `in_own_process`. The parent runs this program again for the current test alone,
// and names the call in the environment. The child answers with its exit status.
#pragma once

#include <sys/prctl.h>

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <cdp/detail/support/launch_log.hpp>
#include <cdp/detail/testing/catch_failure.hpp>
#include <cdp/detail/testing/child_process.hpp>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>

namespace cdp::detail {

constexpr const char* own_process_variable = "CDP_OWN_PROCESS";

// Not 0, which is what a child gives that never reached the call.
constexpr int own_process_passed = 101;
constexpr int own_process_failed = 102;
constexpr int own_process_skipped = 103;

/// The child exits in the middle of its test, so it has to count failures itself.
class failure_listener : public Catch::EventListenerBase {
 public:
  using EventListenerBase::EventListenerBase;

  static bool& has_failed() {
    static bool failed = false;
    return failed;
  }

  void testCaseStarting(const Catch::TestCaseInfo& /*test*/) override { has_failed() = false; }
  void assertionEnded(const Catch::AssertionStats& stats) override {
    if (!stats.assertionResult.isOk()) has_failed() = true;
  }
};

/// In a child, the call that it is to run. Otherwise null.
inline const char* const own_process_call = [] {
  const char* call = std::getenv(own_process_variable);
  if (call != nullptr) {
    const Catch::ListenerRegistrar<failure_listener> registered("cdp::testing");
    // CTest's timeout ends only the parent.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  }
  return call;
}();

/// A test with generators or sections comes to one line several times.
inline std::string name_this_call(source_location where) {
  static std::map<std::string, unsigned> visits;
  const std::string place =
      Catch::getResultCapture().getCurrentTestName() + "@" + place_text(where);
  return place + "#" + std::to_string(visits[place]++);
}

/// For the child, with the exception that ended the body, if one did.
[[noreturn]] inline void leave_own_process(const std::exception_ptr& thrown,
                                           source_location where) {
  bool skipped = false;
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Catch::TestSkipException&) {
    skipped = true;
  } catch (const Catch::TestFailureException&) {
    failure_listener::has_failed() = true;
  } catch (const std::exception& problem) {
    fail_test_at("in_own_process", where.file, where.line,
                 std::string("It threw: ") + problem.what());
  } catch (...) {
    fail_test_at("in_own_process", where.file, where.line, "It threw an unknown exception.");
  }
  reports_at_end::report_all();
  std::cout.flush();
  std::fflush(nullptr);
  std::_Exit(failure_listener::has_failed() ? own_process_failed
             : skipped                      ? own_process_skipped
                                            : own_process_passed);
}

/// For the parent.
inline void run_own_process(const std::string& call, std::chrono::duration<double> timeout,
                            source_location where) {
  std::string filter;
  for (const char letter : Catch::getResultCapture().getCurrentTestName()) {
    if (std::strchr("\\,[]\"~-*", letter) != nullptr) filter += '\\';
    filter += letter;
  }
  const child_outcome outcome = run_again({filter, "--rng-seed", std::to_string(Catch::getSeed()),
                                           "--reporter", "console", "--colour-mode", "none"},
                                          own_process_variable + ("=" + call), timeout);
  if (outcome.exit_status == own_process_passed) {
    SUCCEED("It passed in its own process.");
  } else if (outcome.exit_status == own_process_skipped) {
    SKIP("It was skipped in its own process:\n" << outcome.output);
  } else {
    const std::string what = outcome.exit_status == own_process_failed
                                 ? "It failed in its own process"
                                 : "Its own process did not finish the call, and " + outcome.ending;
    fail_test_at("in_own_process", where.file, where.line, what + ":\n" + outcome.output);
  }
}

}  // namespace cdp::detail
