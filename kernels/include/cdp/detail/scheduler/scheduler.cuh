// The scheduler: one block that runs after the root and after each batch of children.
#pragma once

#include <cdp/detail/scheduler/issue.cuh>
#include <cdp/detail/scheduler/strict.cuh>

namespace cdp::detail {

__device__ inline bool uses_scratch(const scheduler_pass& pass) {
  return pass.state.scratch_ranges != 0 || pass.heap.top != 0;
}

/// Pops the wave that has ended, and pushes what it queued, if it `may_have_queued` anything.
__device__ inline void close_wave(run_state* run, scheduler_pass& pass, bool may_have_queued) {
  schedule_state& state = pass.state;
  closing_queue own{};
  if (may_have_queued && threadIdx.x < open_queues) own = take_open_queue(run, threadIdx.x);
  if (threadIdx.x == 0) state.known_pages = max_of(state.known_pages, pass.heap.pages_in_use);
  retire_wave(run, pass.layout, state, pass.heap.pages_in_use);
  const auto base = static_cast<int>(state.stack_size);
  const bool has_continuation =
      may_have_queued &&
      push_waves(run, pass.layout, state, pass.heap.pages_in_use, own, pass.tally);
  if (threadIdx.x == 0 && uses_scratch(pass)) {
    note_scratch(run, state, pass.heap.top, base, has_continuation);
  }
}

/// Makes the top of the stack the running wave. Sets `pass.faulted` if it may not start.
__device__ inline void open_wave(run_state* run, scheduler_pass& pass) {
  schedule_state& state = pass.state;
  const unsigned queues = state.stack_size == 0 ? 0 : pass.wave[0].wave_queues;
  const int base = queues == 0 ? -1 : static_cast<int>(state.stack_size - queues);
  if (pass.layout.mode.strict) check_strict_wave(run, pass, queues, base);
  if (threadIdx.x != 0) return;

  bool scratch_awaits = false;
  if (uses_scratch(pass)) {
    scratch_awaits = release_scratch(run, state, base);
    pass.heap.top = state.scratch_top;
  }
  run->heap.reset(pass.heap.pages_in_use, pass.heap.bottom, pass.heap.top);
  pass.faulted = pass.faulted || raise_any({run}, pass.wave[0].type.first_call,
                                           begin_wave(pass, queues, scratch_awaits));
}

/// For one thread. Between two batches of a wave, no new wave begins that could notice a cancel.
__device__ inline void begin_batch(run_state* run, scheduler_pass& pass, bool begins_wave,
                                   unsigned chained) {
  pass.faulted = pass.cancelled && !begins_wave &&
                 raise_any({run}, pass.wave[0].type.first_call, {cause::cancelled});
  pass.layout.mode.strict ? plan_strict_batch(pass) : plan_batch(pass, chained);
  run->schedule = pass.state;
}

/// False after a fault.
template <class = void>
static __device__ bool issue_batch(run_state* run, const scheduler_pass& pass) {
  if (threadIdx.x >= pass.issuers) return true;
  const shuffle order = pass.settings.order_of(static_cast<unsigned>(pass.state.wave_launches));
#pragma unroll 1
  for (u64 next = pass.batch_begin + threadIdx.x; next < pass.state.wave_issued;
       next += pass.issuers) {
    u64 index = pass.settings.shuffles ? order(static_cast<unsigned>(next)) : next;
    const closed_queue* queue = pass.wave;
#pragma unroll 1
    for (; index >= launches_for(*queue); ++queue) index -= launches_for(*queue);
    const auto launch = static_cast<unsigned>(index);
    const auto start = [&](cudaStream_t stream, trace_record* traced) {
      return issue({run, pass.layout, *queue, launch, pass.settings}, stream, traced);
    };
    if (!with_child_trace(run, pass, *queue, launch, start)) return false;
  }
  return true;
}

/// Launches the next scheduler, if one is due, and is false after a fault. A tail launch starts
/// once this grid and its children have ended, and sees their writes.
///
/// A launch takes 6 microseconds, so the last warp makes this one while the first issues children,
/// unless it must follow a chained wave. If a child cannot start, the next scheduler finds the
/// fault.
__device__ inline bool launch_next(const void* scheduler, run_state* run,
                                   const scheduler_pass& pass, unsigned chained) {
  const unsigned launcher = chained == 0 ? scheduler_threads - 1 : 0;
  if (threadIdx.x != launcher || pass.chains || pass.ends_run) return true;
  const cudaError_t status =
      launch_grid({scheduler, 1, scheduler_threads, 0}, cudaStreamTailLaunch, [&](void* buffer) {
        static_cast<const void**>(buffer)[0] = run;
        static_cast<const void**>(buffer)[1] = pass.layout.host;
      });
  return !raise_any({run}, pass.wave[0].type.first_call, as_problem(status));
}

/// Leaves the workspace ready for the next run. After a fault it is the host that has it cleared,
/// so that runs already queued stop too, and no second fault can go unseen. For the first warp.
///
/// The last children may still be running, but they only read records, and take no memory.
__device__ inline void end_run(run_state* run, const scheduler_pass& pass, u64 warp_copies,
                               bool faulted) {
  if (warp_copies != 0 && !faulted) warp_copies_part(run) = 0;
  const lane_group warp = full_warp();
  warp_copies = warp.from_last(warp.inclusive_sum(warp_copies));
  if (threadIdx.x != 0) return;

  run_totals totals = pass.state.totals;
  totals.kernel_copies += warp_copies;
  pass.layout.host->totals = totals;
  if (faulted) return;
  run->heap.reset(0, 0, 0);
  memset(&run->schedule, 0, sizeof run->schedule);
  run->heap.gap_next = 0;
  run->scratch.gap_end = 0;
  run->label.type = 0;
  run->runs.ended = run->runs.with_this_run();
  run->runs.is_replay = false;
}

/// A template, so that only files that start a run compile it. Static, because each shared library
/// has its own device code, and the dynamic linker would give them all one scheduler.
template <class = void>
static __global__ void __launch_bounds__(scheduler_threads)
    schedule(run_state* run, const mailbox* host) {
  if (run == nullptr) return;  // Launched only to be loaded.
  __shared__ scheduler_pass pass;
  schedule_state& state = pass.state;
  const bool leads = threadIdx.x == 0;
  // Asked first and used late, because the host's answer takes as long as all the bookkeeping.
  const bool polls = threadIdx.x == scheduler_threads - 1;
  const unsigned cancelled = polls ? load_fresh(&host->cancelled) : 0;
  const u64 warp_copies = threadIdx.x < copy_counters ? warp_copies_part(run) : 0;
  if (leads) {
    pass.layout = run->layout;
    state = run->schedule;
    pass.faulted = run->faulted != 0;
    pass.settings = {};
    pass.heap = settle_heap(run, state);
  }
  __syncthreads();
  begin_pass_trace(run, pass);

  bool faulted = pass.faulted;
#pragma unroll 1
  for (unsigned chained = 0; !faulted; ++chained) {
    const bool wave_is_over = state.wave_issued == state.wave_launches;
    if (wave_is_over) close_wave(run, pass, chained == 0);
    if (polls) pass.cancelled = cancelled != 0;
    load_top_wave(pass.layout, state.stack_size, pass.wave);
    if (wave_is_over) open_wave(run, pass);
    if (leads && !pass.faulted) begin_batch(run, pass, wave_is_over, chained);
    // A child sees what its launching thread has seen, and reads the state and the stack's pages.
    __syncthreads();

    const bool chains = pass.chains;
    bool is_sound = !pass.faulted && issue_batch(run, pass);
    is_sound = is_sound && launch_next(kernel_address(&schedule<>), run, pass, chained);
    faulted = __syncthreads_or(!is_sound) != 0;
    if (!chains) break;
  }
  if (threadIdx.x >= warp_lanes) return;

  if (faulted || pass.ends_run) end_run(run, pass, warp_copies, faulted);
  end_pass_trace(pass);
}

}  // namespace cdp::detail
