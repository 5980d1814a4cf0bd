// The device's end of the fault channel.
#pragma once

#include <cdp/detail/base/fences.cuh>
#include <cdp/detail/base/ptx.cuh>
#include <cdp/detail/report/copy_path.cuh>
#include <cdp/detail/state/run_state.hpp>

namespace cdp::detail {

/// Makes a resident kernel hand back to the scheduler after this turn.
__device__ inline void leave_resident(const task_site& site) {
  if (site.resident_type != nullptr) {
    store_fresh(&site.run->resident.must_leave(site.turn), 1);
  }
}

/// Stops the run after the current wave. The first fault is the one that the host sees.
/// Inline, like all of a verb: one real call would take a kernel from 32 registers to 46.
__device__ __forceinline__ void raise(const task_site& site, const origin& from,
                                      const problem& found) {
  leave_resident(site);
  run_state* run = site.run;
  if (load_fresh(&run->faulted) != 0 || atomicExch(&run->faulted, 1U) != 0) return;
  mailbox* host = run->layout.host;
  fault_report& report = host->fault;
  report.found = found;
  report.line = from.line;
  report.called = from.called;
  report.wave = run->schedule.totals.waves + site.turn;
  report.runs_reached = run->runs.with_this_run();
  copy_path(report.file, from.file);
  // The host may be polling, and must not see the flag before the report.
  fence_system();
  store_fresh(&host->posted, 1);
  fence_system();
}

/// Raises `found` if it is a problem at all, and says whether it is.
__device__ __forceinline__ bool raise_any(const task_site& site, const origin& from,
                                          const problem& found) {
  if (found.what == cause::none) return false;
  raise(site, from, found);
  return true;
}

__device__ inline problem as_problem(cudaError_t status) {
  return status == cudaSuccess ? problem{}
                               : problem{cause::runtime_failed, static_cast<u64>(status)};
}

}  // namespace cdp::detail
