#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cdp/source_location.hpp>
#include <chrono>
#include <exception>

#if defined(__linux__)
#include <cdp/detail/testing/own_process.hpp>
#endif

namespace cdp::testing {

/// Runs `body()` in a new process, so that it may end in a sticky fault, and passes, fails or skips
/// as it does there. That process runs the current test again from its start, fixture included, so
/// `body` may capture anything. It ends with `body`, whose writes the test does not see.
///
/// Skips the test on systems other than Linux, and if `CDP_MEMCHECK` is set: compute-sanitizer
/// would report the crash.
template <class Body>
void in_own_process(
    [[maybe_unused]] const Body& body,
    [[maybe_unused]] std::chrono::duration<double> timeout = std::chrono::minutes(2),
    [[maybe_unused]] source_location where = source_location::current()) {
#if defined(__linux__)
  if (detail::is_switched_on("CDP_MEMCHECK")) SKIP("CDP_MEMCHECK is set, and this test may crash.");
  const std::string call = detail::name_this_call(where);
  if (detail::own_process_call == nullptr) {
    detail::run_own_process(call, timeout, where);
  } else if (call == detail::own_process_call) {
    std::exception_ptr thrown;
    try {
      body();
    } catch (...) {
      thrown = std::current_exception();
    }
    detail::leave_own_process(thrown, where);
  }
#else
  SKIP("cdp::testing::in_own_process needs Linux.");
#endif
}

}  // namespace cdp::testing
