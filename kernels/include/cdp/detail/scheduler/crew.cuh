// The *crew*: one grid that stays on the GPU and serves waves of any body type. Its first block to
// start is the *leader*, which is also the scheduler, and the others are *workers*.
#pragma once

#include <cdp/detail/scheduler/scheduler.cuh>

namespace cdp::detail {

/// In strict mode every wave is launched, so the leader needs no workers.
__host__ __device__ inline unsigned crew_blocks(const workspace_layout& layout) {
  return layout.mode.strict ? 1 : layout.multiprocessors;
}

/// For the leader's whole block, as it starts. It ends with a barrier.
__device__ __forceinline__ void take_over(run_state* run, scheduler_pass& pass) {
  static_assert(known_drain::places <= crew_threads);
  if (threadIdx.x < known_drain::places) {
    memset(&pass.desk.known[threadIdx.x], 0, sizeof(known_drain));
  }
  copy_by_block<handed_quads>(&pass.desk.order, &run->handed.desk.order);
  if (threadIdx.x == crew_threads - 1) {
    crew_desk& left = run->handed.desk;
    const bool faulted = run->faulted != 0;
    const bool left_only_calls = left.takes_calls & (left.needs_scheduler == 0) & !faulted;
    pass.next_poll = run->handed.next_poll;
    pass.layout = run->layout;
    pass.state = run->schedule;
    pass.faulted = faulted;
    pass.turn_items = pass.slots_used = pass.chained = 0;
    pass.has_worked = pass.has_order = pass.is_dismissed = pass.cancelled = false;
    pass.runs_program = false;
    memset(&pass.settings, 0, sizeof pass.settings);
    pass.traced = nullptr;
    pass.desk.totals = &pass.state.totals;
    pass.desk.usual_slices = untimed_slices(gridDim.x);
    pass.desk.needs_scheduler = left_only_calls ? 0 : 1;
    pass.start = gpu_clock();
    left.takes_calls = false;
    run->handed.next_poll = 0;
    run->crew.reports.word = 0;  // A child may have reported after the last leader gave up.
  }
  __syncthreads();
  // After a fault nothing was handed over, so no job is due.
  if (pass.faulted && threadIdx.x == 0) pass.leader.wave.slices = pass.leader.wave.slices_started;
  __syncthreads();
}

/// For the leader's whole block, after a barrier.
__device__ __forceinline__ void hand_over(run_state* run, const scheduler_pass& pass) {
  copy_by_block<handed_quads>(&run->handed.desk.order, &pass.desk.order);
}

/// For the leader's whole block, if its direct calls have left nothing.
__device__ __forceinline__ void end_at_once(run_state* run, scheduler_pass& pass) {
  const unsigned warp = threadIdx.x / warp_lanes;
  if (warp == crew_warps - 1) {
    // By every lane, so that these loads and those of `end_run` make one trip.
    const u64 pages = pages_wanted(run);
    full_warp().sync();
    end_run(run, pass, false, pages);
  }
  if (warp == crew_warps - 2) dismiss(run, pass);
  hand_over(run, pass);
}

/// For one thread, after a batch that chains or is awaited. False if the pass must end instead.
__device__ __forceinline__ bool go_on_after_batch(run_state* run, scheduler_pass& pass) {
  pass.has_worked = true;
  pass.desk.needs_scheduler = 1;
  if (pass.chains) {
    ++pass.chained;
    if (pass.stream == cudaStreamFireAndForget) pass.stream = cudaStreamTailLaunch;
    return true;
  }
  pass.chained = 0;
  end_scheduler_trace(pass);
  return await_batch(run, pass);
}

/// For the whole block, once it has issued a batch. `faulted` may become that of any thread.
__device__ __forceinline__ bool stays_after_batch(run_state* run, scheduler_pass& pass,
                                                  bool& faulted) {
  if (!pass.chains && pass.signal == end_signal::none) return false;
  faulted = __syncthreads_or(faulted) != 0;
  return __syncthreads_or(threadIdx.x == 0 && !faulted && go_on_after_batch(run, pass)) != 0;
}

/// For one thread: launches the next pass, if there is one. False after a fault.
__device__ __forceinline__ bool follow_pass(const void* crew, run_state* run, scheduler_pass& pass,
                                            bool ends_run) {
  if (ends_run) {
    forget_turn_types(run, pass.leader);
    return true;
  }
  const cudaError_t status =
      launch_grid({crew, gridDim.x, crew_threads, sizeof(scheduler_pass)}, cudaStreamTailLaunch,
                  [&](void* buffer) { *static_cast<run_state**>(buffer) = run; });
  return !raise_any(run, pass.any_call(), as_problem(status));
}

/// For the leader's whole block, in place of an order. Says whether the leader must `leave`,
/// `schedule` again, or find what to `run`.
///
/// A launch takes 6 microseconds, so the last three warps dismiss the workers, launch the next
/// pass and end the run while the first ones issue children. A tail launch starts once this grid
/// and its children have ended, and sees their writes. If a child cannot start, the next pass
/// finds the fault.
template <class = void>
static __device__ __forceinline__ next_step direct(const void* crew, run_state* run,
                                                   scheduler_pass& pass, next_step step) {
  const bool schedules = step == next_step::schedule;
  if (schedules && schedule<true>(run, pass)) return next_step::run;
  const unsigned warp = threadIdx.x / warp_lanes;
  bool faulted = step == next_step::stop || (schedules && pass.faulted);
  const bool has_batch = schedules && !faulted;
  const bool ends_run = has_batch && pass.ends_run;

  if (warp == crew_warps - 2) dismiss(run, pass);
  if (has_batch && !issue_batch(run, pass)) faulted = true;
  if (has_batch && stays_after_batch(run, pass, faulted)) {
    // It is `lead` that starts a scheduler's trace.
    return pass.layout.trace == nullptr ? next_step::schedule : next_step::run;
  }

  // Tails run in the order of their launches, so one thread makes them all.
  const bool follows_tail = has_batch && pass.stream == cudaStreamTailLaunch;
  if (threadIdx.x == (follows_tail ? 0 : crew_threads - 1) && !faulted) {
    if (!has_batch) run->schedule = pass.state;
    faulted = !follow_pass(crew, run, pass, ends_run);
  }
  faulted = __syncthreads_or(faulted) != 0;
  if (!faulted) hand_over(run, pass);
  if (warp == crew_warps - 1 && (faulted || ends_run)) end_run(run, pass, faulted, 0);
  if (threadIdx.x == 0) end_scheduler_trace(pass);
  return next_step::leave;
}

/// For a block's first warp.
__device__ __forceinline__ void find_step(run_state* run, scheduler_pass& pass, bool leads) {
  const next_step step = leads ? lead(run, pass) : await_order(run, pass);
  if (step == next_step::run && pass.desk.order.turns != 0) open_turn_queues(run, pass.desk);
  if (threadIdx.x == 0) pass.step = step;
}

/// For the whole block: runs its part of the desk's order. False if the block is broken.
__device__ __forceinline__ bool carry_out(run_state* run, scheduler_pass& pass, bool leads) {
  crew_desk& desk = pass.desk;
  const unsigned turns = desk.order.turns;
  run_order(desk);
  __syncthreads();
  if (load_fresh(&desk.is_broken) != 0 || (turns != 0 && !take_turns(run, pass, turns))) {
    return false;
  }
  if (!leads && threadIdx.x == 0) report_order(run, desk);
  return true;
}

/// Its shared memory is dynamic, because the linker adds the static shared memory of every body
/// that it can call.
///
/// A template, so that only files that start a run compile it. Static, because each shared library
/// has its own device code, and the dynamic linker would give them all one crew.
template <class = void>
static __global__ void __launch_bounds__(crew_threads) run_crew(run_state* run) {
  if (run == nullptr) return;  // Launched only to be loaded.
  scheduler_pass& pass = *static_cast<scheduler_pass*>(dynamic_shared_memory());
  const unsigned warp = full_warp().from_lane(threadIdx.x / warp_lanes, 0);
  crew_desk& desk = pass.desk;
  if (__syncthreads_or(threadIdx.x == 0 && enrol(run, pass)) == 0) return;
  const bool leads = desk.rank == 0;
  if (leads) take_over(run, pass);

#pragma unroll 1
  for (;;) {
    if (warp == 0) find_step(run, pass, leads);
    __syncthreads();
    next_step step = pass.step;
    if (load_fresh(&desk.is_broken) != 0) return;
    if (step == next_step::end) return end_at_once(run, pass);
    if (step == next_step::run) {
      if (!carry_out(run, pass, leads)) return;
      continue;
    }
    if (!leads) return;
    do {
      step = direct(kernel_address(&run_crew<>), run, pass, step);
    } while (step == next_step::schedule);
    if (step == next_step::leave) return;
  }
}

}  // namespace cdp::detail
