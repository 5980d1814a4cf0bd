// The scheduler: one block that runs after the root and after each batch of children.
#pragma once

#include <cdp/detail/min_max.hpp>
#include <cdp/detail/overlap.cuh>
#include <cdp/detail/scratch_list.cuh>
#include <cdp/detail/trace_issue.cuh>
#include <cdp/detail/wave_plan.cuh>

namespace cdp::detail {

__device__ inline bool uses_scratch(const scheduler_step& step) {
  return step.state.scratch_stretches != 0 || step.heap.top != 0;
}

/// Pops the wave that has ended, and pushes what it queued, if it `may_have_queued` anything.
__device__ inline void close_wave(run_state* run, scheduler_step& step, bool may_have_queued) {
  schedule_state& state = step.state;
  closing_queue own{};
  if (may_have_queued && threadIdx.x < open_queues) own = take_open_queue(run, threadIdx.x);
  if (threadIdx.x == 0) state.known_pages = max_of(state.known_pages, step.heap.pages_in_use);
  retire_wave(run, step.layout, state, step.heap.pages_in_use);
  const auto base = static_cast<int>(state.stack_size);
  const bool has_continuation =
      may_have_queued &&
      push_waves(run, step.layout, state, step.heap.pages_in_use, own, step.tally);
  if (threadIdx.x == 0 && uses_scratch(step)) {
    note_scratch(run, state, step.heap.top, base, has_continuation);
  }
}

/// Makes the top of the stack the running wave. Sets `step.faulted` if it may not start.
__device__ inline void open_wave(run_state* run, scheduler_step& step, unsigned queues) {
  schedule_state& state = step.state;
  const int base = queues == 0 ? -1 : static_cast<int>(state.stack_size - queues);
  if (step.layout.mode.strict) {
    poison_scratch(run, state, base);
    check_overlaps(run, step.wave, queues, step.overlap_root);
    __syncthreads();
  }
  if (threadIdx.x != 0) return;

  bool scratch_awaits = false;
  if (uses_scratch(step)) {
    scratch_awaits = release_scratch(run, state, base);
    step.heap.top = state.scratch_top;
  }
  store_heap(run, step.heap.pages_in_use, step.heap.bottom, step.heap.top);
  step.faulted =
      (step.layout.mode.strict && load_fresh(&run->faulted) != 0) ||
      refused({run}, step.wave[0].type.first_call, begin_wave(step, queues, scratch_awaits));
}

/// For one thread. Between two batches of a wave, no new wave begins that could notice a cancel.
__device__ inline void begin_batch(run_state* run, scheduler_step& step, bool begins_wave,
                                   unsigned chained) {
  step.faulted = step.cancelled && !begins_wave &&
                 refused({run}, step.wave[0].type.first_call, {cause::cancelled});
  plan_batch(step, chained);
  run->schedule = step.state;
}

/// False after a fault. In strict mode one thread issues all, because only that orders them.
template <class = void>
static __device__ bool issue_batch(run_state* run, const scheduler_step& step) {
  const bool strict = step.layout.mode.strict;
  if (strict && threadIdx.x != 0) return true;
  const shuffle order{strict ? static_cast<unsigned>(step.state.wave_launches) : 0,
                      step.settings.shuffle_key};
#pragma unroll 1
  for (u64 next = step.batch_begin + threadIdx.x; next < step.state.wave_issued;
       next += strict ? 1 : scheduler_threads) {
    u64 index = strict ? order(static_cast<unsigned>(next)) : next;
    const closed_queue* queue = step.wave;
#pragma unroll 1
    for (; index >= launches_for(*queue); ++queue) index -= launches_for(*queue);
    const auto launch = static_cast<unsigned>(index);
    child_route route{step.settings.stream, nullptr, false};
    if (step.layout.trace != nullptr) route = begin_traced_child(run, step, *queue, launch);
    if (!issue(run, step.layout, *queue, launch, step.settings, route)) return false;
    if (route.is_followed) follow_traced_child(step, route);
  }
  return true;
}

/// Launches the next scheduler, if one is due, and is false after a fault. A tail launch starts
/// once this grid and its children have ended, and sees their writes.
///
/// A launch takes 6 microseconds, so the last warp makes this one while the first issues children,
/// unless it must follow a chained wave. If a child is refused, the next scheduler finds the fault.
__device__ inline bool launch_next(const void* scheduler, run_state* run,
                                   const scheduler_step& step, unsigned chained) {
  const unsigned launcher = chained == 0 ? scheduler_threads - 1 : 0;
  if (threadIdx.x != launcher || step.chains || step.ends_run) return true;
  const problem found =
      launch_grid({scheduler, 1, scheduler_threads, 0}, cudaStreamTailLaunch, [&](void* buffer) {
        static_cast<const void**>(buffer)[0] = run;
        static_cast<const void**>(buffer)[1] = step.layout.host;
      });
  return !refused({run}, step.wave[0].type.first_call, found);
}

/// Leaves the workspace ready for the next run. After a fault it is the host that has it cleared,
/// so that runs already queued stop too, and no second fault can go unseen. For the first warp.
///
/// The last children may still be running, but they only read records, and take no memory.
__device__ inline void end_run(run_state* run, const scheduler_step& step, u64 shared_copies,
                               bool faulted) {
  static_assert(copy_counters == warp_lanes);
  if (shared_copies != 0 && !faulted) run->shared_copies[threadIdx.x].count = 0;
  const lane_group warp{whole_warp};
  shared_copies = warp.from_last(warp.inclusive_sum(shared_copies));
  if (threadIdx.x != 0) return;

  run_totals totals = step.state.totals;
  totals.kernel_copies += shared_copies;
  step.layout.host->totals = totals;
  if (faulted) return;
  store_heap(run, 0, 0, 0);
  memset(&run->schedule, 0, sizeof run->schedule);
  run->gap_next = 0;
  run->gap_end = 0;
  run->input_type = 0;
  run->runs_ended += run->is_replay ? 0 : 1;
  run->is_replay = false;
}

/// A template, so that only files that start a run compile it. Static, because each shared library
/// has its own device code, and the dynamic linker would give them all one scheduler.
template <class = void>
static __global__ void __launch_bounds__(scheduler_threads)
    schedule(run_state* run, const mailbox* host) {
  if (run == nullptr) return;  // Launched only to be loaded.
  __shared__ scheduler_step step;
  schedule_state& state = step.state;
  const bool leads = threadIdx.x == 0;
  // Asked first and used late, because the host's answer takes as long as all the bookkeeping.
  const bool polls = threadIdx.x == scheduler_threads - 1;
  const unsigned cancelled = polls ? load_fresh(&host->cancelled) : 0;
  const u64 shared_copies = threadIdx.x < copy_counters ? run->shared_copies[threadIdx.x].count : 0;
  if (leads) {
    step.layout = run->layout;
    state = run->schedule;
    step.faulted = run->faulted != 0;
    step.settings = {};
    step.heap = settle_heap(run, state);
  }
  __syncthreads();
  const bool traces = step.layout.trace != nullptr;
  if (traces) trace_scheduler(run, step);

  bool faulted = step.faulted;
#pragma unroll 1
  for (unsigned chained = 0; !faulted; ++chained) {
    const bool wave_is_over = state.wave_issued == state.wave_launches;
    if (wave_is_over) close_wave(run, step, chained == 0);
    if (polls) step.cancelled = cancelled != 0;
    const unsigned queues = load_top_wave(step.layout, state.stack_size, step.wave);
    if (wave_is_over) open_wave(run, step, queues);
    if (leads && !step.faulted) begin_batch(run, step, wave_is_over, chained);
    // A child sees what its launching thread has seen, and reads the state and the ledger.
    __syncthreads();

    const bool chains = step.chains;
    bool is_sound = !step.faulted && issue_batch(run, step);
    is_sound =
        is_sound && launch_next(reinterpret_cast<const void*>(&schedule<>), run, step, chained);
    faulted = __syncthreads_or(!is_sound) != 0;
    if (!chains) break;
  }
  if (threadIdx.x >= warp_lanes) return;

  if (faulted || step.ends_run) end_run(run, step, shared_copies, faulted);
  if (traces && threadIdx.x == warp_lanes - 1) step.traced->end = gpu_clock();
}

}  // namespace cdp::detail
