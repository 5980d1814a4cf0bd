// A program's children. CUDA does not promise that they start while it lives. So work that the crew
// could do is launched only once a child has been seen to start, and every wait has a deadline.
#pragma once

#include <cdp/detail/program/program_pass.cuh>

namespace cdp::detail {

/// A child that starts later than this still counts, from the next wave on.
constexpr u64 probe_ns = 200'000;

template <class = void>
static __global__ void answer_probe(run_state* run) {
  store_fresh(&run->crew.program.child_has_started, 1);
}

/// For one thread. The workers have been dismissed, unless it `has_probed`.
template <class = void>
__device__ __noinline__ bool children_start(program_pass& shared) {
  program_pass& pass = own_pass(shared);
  run_state* run = run_of(pass);
  unsigned* answer = &run->crew.program.child_has_started;
  if (!pass.has_probed) {
    pass.has_probed = true;
    store_fresh(answer, 0);
    launch_grid({kernel_address(&answer_probe<>), 1, 1, 0}, cudaStreamFireAndForget,
                [&](void* buffer) { *static_cast<run_state**>(buffer) = run; });
    const u64 start = gpu_clock();
    while (load_fresh(answer) == 0 && gpu_clock() - start < probe_ns) __nanosleep(100);
  }
  // Remembered, since each look would delay a launch.
  if (!pass.children_start) pass.children_start = load_fresh(answer) != 0;
  return pass.children_start;
}

/// For one whole warp: whether to launch work that is too wide for the crew.
template <class = void>
__device__ __forceinline__ bool may_launch(run_state* run, program_pass& pass) {
  if (!pass.has_probed) dismiss(run, pass);
  full_warp().sync();
  const bool may = full_warp().ballot(this_lane() == 0 && children_start(pass)) != 0;
  full_warp().sync();
  return may;
}

/// For one thread. False after a fault, which may have ended the thread that was to report.
__device__ __noinline__ inline bool await_children(program_pass& pass, unsigned reports,
                                                   const origin& from) {
  run_state* run = run_of(pass);
  const u64 start = gpu_clock();
#pragma unroll 1
  for (unsigned polls = 1;; ++polls) {
    const arrivals seen{load_acquire(&run->crew.reports.word)};
    if (seen.needs_scheduler()) pass.desk.needs_scheduler = 1;
    if (seen.count() == reports) break;
    __nanosleep(20);  // The children's reports go to the same word.
    if (polls % 64 != 0) continue;
    if (load_fresh(&run->faulted) != 0) return false;
    // A tree that has started needs nothing of CUDA to end, however long it takes.
    const u64 last_sign = max_of(start, load_fresh(&run->trees.next_poll));
    if (gpu_clock() > last_sign + pass.limits.child_deadline_ns) {
      raise_apart(run, from, {cause::child_overdue, 0, pass.limits.child_deadline_ns});
      return false;
    }
  }
  store_fresh(&run->crew.reports.word, 0);
  return true;
}

}  // namespace cdp::detail
