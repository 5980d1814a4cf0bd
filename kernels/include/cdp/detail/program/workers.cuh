// A program's workers. They leave when any crew's do, but the leader cannot hand over to a new
// pass, so it launches others. Those may never start, and until they do it works alone.
#pragma once

#include <cdp/detail/program/program_pass.cuh>

namespace cdp::detail {

/// For a whole block, whose desk's order is a team's loop.
__device__ __forceinline__ void call_strips(program_pass& pass, bool folds) {
  uninitialised<crew_signature> signature;
  loop_in(pass.desk.order).drain(&pass.desk, &pass.totals, folds, signature.value);
}

/// For one thread of a block that is no leader, as it ends.
__device__ __forceinline__ void report_gone(run_state* run) {
  add_release(&run->crew.program.workers_gone, 1);
}

/// For a whole block, as `carry_out`.
template <class = void>
__device__ __noinline__ bool carry_out_jobs(program_pass& shared) {
  program_pass& pass = own_pass(shared);
  return carry_out(run_of(pass), pass, pass.desk.rank == 0);
}

/// For a whole worker, whose desk's order is a team's loop. False if its block is broken.
__device__ __forceinline__ bool run_worker_strips(run_state* run, program_pass& pass) {
  crew_desk& desk = pass.desk;
  call_strips(pass, false);
  __syncthreads();
  const bool is_whole = load_fresh(&desk.is_broken) == 0;
  if ((threadIdx.x == 0) & is_whole) report_order(run, desk);
  return is_whole;
}

/// For a whole worker: waits for any order, and carries it out. False if the worker must leave.
template <class = void>
__device__ __noinline__ bool take_any_order(program_pass& shared) {
  program_pass& pass = own_pass(shared);
  if (threadIdx.x < warp_lanes) find_step(run_of(pass), pass, false);
  __syncthreads();
  if (load_fresh(&pass.desk.is_broken) != 0 || pass.step != next_step::run) return false;
  return is_team_loop(pass.desk.order) ? run_worker_strips(run_of(pass), pass)
                                       : carry_out_jobs(pass);
}

/// For a worker's first warp: a shorter `await_order`, for the usual case. True in every lane if
/// the desk's order is now the first words of a team's loop, which is post number `next`.
__device__ __forceinline__ bool await_loop(run_state* run, crew_order& order, unsigned next) {
  const posted_word* own = run->crew.post + this_lane();
  auto* words = reinterpret_cast<unsigned*>(&order) + this_lane();
  const bool tells_kind = this_lane() == offsetof(crew_order, slices_per_warp) / sizeof(unsigned);
#pragma unroll 1
  for (unsigned polls = 0; polls != idle_polls; ++polls) {
    const posted_word second{load_fresh(&own[warp_lanes].word)};
    const posted_word first{load_acquire(&own[0].word)};
    words[0] = first.value();
    words[warp_lanes] = second.value();
    const bool is_other =
        first.is_after(next) | ((first.post() == next) & tells_kind & (first.value() != 0));
    const bool is_ready = (first.post() == next) & (second.post() == next) & !is_other;
    if (full_warp().all(is_ready)) return true;
    if (rarely(full_warp().ballot(is_other) != 0)) break;
  }
  return false;
}

/// For a whole worker.
template <class = void>
__device__ __noinline__ void work_for_program(program_pass& shared) {
  program_pass& pass = own_pass(shared);
  crew_order& order = pass.desk.order;
  run_state* run = run_of(pass);
  const unsigned rank = pass.desk.rank;
  const bool polls = full_warp().from_lane(threadIdx.x / warp_lanes, 0) == 0;
#pragma unroll 1
  for (bool goes_on = true; goes_on;) {
    const bool has_loop =
        __syncthreads_or(polls && await_loop(run, order, pass.last_post + 1)) != 0;
    const unsigned blocks = order.blocks;
    const bool is_usual = has_loop & (blocks != 0) & (order.words <= least_loop_words);
    if (!rarely(!is_usual | (rank >= blocks))) {
      if (threadIdx.x == warp_lanes) pass.last_post += 1;
      goes_on = run_worker_strips(run, pass);
      continue;
    }
    if (is_usual && threadIdx.x == 0) pass.last_post += 1;
    __syncthreads();
    goes_on = is_usual || take_any_order(pass);
  }
  if (threadIdx.x == 0) report_gone(run);
}

/// For one thread. It waits until the last workers have gone, since they would take the new ones'
/// ranks. That also keeps grids that never start from filling the launch pool.
__device__ __forceinline__ void recall_workers(run_state* run, program_pass& pass) {
  program_signals& signals = run->crew.program;
  if (load_acquire(&signals.workers_gone) != signals.workers_sent) return;
  pass.last_post = crew_gate{atomicAdd(&run->crew.gate.word, crew_gate::one_block)}.posts();
  pass.is_dismissed = false;
  pass.start = gpu_clock();
  signals.workers_sent += gridDim.x - 1;
  const cudaError_t status = launch_grid(
      {pass.kernel, gridDim.x, crew_threads, sizeof(program_pass)}, cudaStreamFireAndForget,
      [&](void* buffer) {
        *static_cast<run_state**>(buffer) = run;
        reinterpret_cast<program_settings*>(static_cast<run_state**>(buffer) + 1)->only_works =
            true;
      });
  if (raise_any(run, pass.call.from, as_problem(status))) pass.desk.needs_scheduler = 1;
}

/// For the leader's first warp, where another leader would hand over.
template <class = void>
__device__ __noinline__ void renew_workers(program_pass& shared) {
  program_pass& pass = own_pass(shared);
  run_state* run = run_of(pass);
  const bool leads = this_lane() == 0;
  const bool is_stale = leads && (gpu_clock() - pass.start > tenure_ns ||
                                  !crew_gate{load_fresh(&run->crew.gate.word)}.is_open());
  if (full_warp().ballot(is_stale) != 0) dismiss(run, pass);
  full_warp().sync();
  if (leads) {
    if (is_stale) pass.start = gpu_clock();
    pass.has_worked = pass.has_order = false;
    if (pass.is_dismissed && gridDim.x > 1) recall_workers(run, pass);
  }
  full_warp().sync();
}

}  // namespace cdp::detail
