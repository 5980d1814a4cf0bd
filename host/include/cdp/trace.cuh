// What an executor's runs did, wave by wave; see docs/debugging.md. It is apart from <cdp/cdp.cuh>
// for the time to compile. The headers in trace/ are plain C++.
#pragma once

#include <cdp/detail/executor/run_channel.hpp>
#include <cdp/detail/trace/trace_reader.cuh>
#include <cdp/executor.cuh>
#include <cdp/trace/chrome.hpp>
#include <cdp/trace/events.hpp>
#include <cdp/trace/summary.hpp>

namespace cdp {

/// Waits for the runs of `gpu`, and returns all that it has recorded since the last call. A fault
/// is left for `wait`, and the trace shows what ran before it.
///
/// Throws cdp::error unless `executor_options::trace` was set, and after a sticky error.
[[nodiscard]] __forceinline__ trace take_trace(executor& gpu,
                                               source_location where = source_location::current()) {
  const detail::profiler_range range("cdp::take_trace");
  detail::run_channel& channel = *channel_of(gpu);
  if (channel.trace().log() == nullptr) {
    detail::throw_bad_argument("take_trace", where,
                               "was given an executor that records nothing. Set "
                               "executor_options::trace when you make it.");
  }
  const detail::device_scope scope(channel.device());
  channel.wait_without_taking_fault("take_trace");
  trace recorded = detail::read_trace(channel.trace().log(), channel.trace().stream(), where);
  channel.trace().clear(where);
  return recorded;
}

}  // namespace cdp
