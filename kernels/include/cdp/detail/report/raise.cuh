// The device's end of the fault channel.
#pragma once

#include <cdp/detail/base/fences.cuh>
#include <cdp/detail/base/lanes.cuh>
#include <cdp/detail/report/copy_path.cuh>
#include <cdp/detail/state/run_state.hpp>

namespace cdp::detail {

/// Makes the leader run the whole scheduler after this wave, and take no short cut.
__device__ __forceinline__ void call_scheduler(const task_site& site) {
  if (site.has_desk()) store_fresh(&site.desk().needs_scheduler, 1);
}

/// Stops the run after the current wave. The first fault is the one that the host sees.
/// Inline, like all of a verb: one real call would take a kernel from 32 registers to 46.
__device__ __forceinline__ void raise(const task_site& site, const origin& from,
                                      const problem& found) {
  call_scheduler(site);
  run_state* run = site.run;
  if (load_fresh(&run->faulted) != 0 || atomicExch(&run->faulted, 1U) != 0) return;
  mailbox* host = run->layout.host;
  fault_report& report = host->fault;
  report.found = found;
  report.line = from.line;
  report.called = from.called;
  report.wave = run->schedule.totals.waves + site.turn;
  report.runs_reached = run->runs.with_this_run();
  if (is_made_by_host(from.called)) {
    report.host_file = from.file;
  } else {
    copy_path(report.file, from.file);
  }
  // The host may be polling, and must not see the flag before the report.
  fence_system();
  store_fresh(&host->posted, 1);
  fence_system();
}

/// After `raise`, for a thread that cannot go on. The crew needs all its threads, so it breaks up,
/// and so does a cdp::block.
[[noreturn]] __device__ __forceinline__ void end_faulted_thread(const task_site& site) {
  if (site.in_crew() && atomicExch(&site.desk().is_broken, 1U) == 0 &&
      site.desk().totals != nullptr) {
    site.run->layout.host->totals = *site.desk().totals;
  }
  if (site.place == task_place::kernel && site.own != nullptr) {
    store_fresh(&static_cast<task_header*>(site.own)->is_broken, 1);
  }
  store_fresh(&site.run->crew.is_broken, 1);
  fence_gpu();
  end_thread();
}

/// Raises `found` if it is a problem at all, and says whether it is.
__device__ __forceinline__ bool raise_any(const task_site& site, const origin& from,
                                          const problem& found) {
  if (!rarely(found.what != cause::none)) return false;
  raise(site, from, found);
  return true;
}

/// For the scheduler, which has registers to spare, and is compiled with each file that starts a
/// run.
template <class = void>
__device__ __noinline__ void raise_apart(run_state* run, origin from, problem found) {
  raise({run}, from, found);
}

__device__ __forceinline__ bool raise_any(run_state* run, const origin& from,
                                          const problem& found) {
  if (found.what != cause::none) raise_apart(run, from, found);
  return found.what != cause::none;
}

__device__ inline problem as_problem(cudaError_t status) {
  return status == cudaSuccess ? problem{}
                               : problem{cause::runtime_failed, static_cast<u64>(status)};
}

}  // namespace cdp::detail
