// CDP_CHECK. It needs no Catch2, so the code under test can include it.
#pragma once

#include <cdp/detail/testing/check_log.cuh>

/// In device code at any depth: if the expression is false, fails the running test with its text,
/// file and line, and carries on. It yields the expression's truth, as in
/// `if (!CDP_CHECK(i < count)) return;`.
///
/// It reports to a `cdp::testing::device_checks`, which the fixture has. With none, a failure is
/// that of an `assert`, and ends the CUDA context. `NDEBUG` does not remove it.
#define CDP_CHECK(...)                                                                  \
  ::cdp::detail::is_true(static_cast<bool>(__VA_ARGS__), ::cdp::detail::file_check_log, \
                         #__VA_ARGS__, __FILE__, __LINE__)
