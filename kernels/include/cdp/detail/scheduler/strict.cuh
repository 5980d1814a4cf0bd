// All that strict mode changes in the scheduler: a check before each wave, and its own plan for a
// batch.
#pragma once

#include <cdp/detail/memory/scratch_list.cuh>
#include <cdp/detail/scheduler/overlap.cuh>
#include <cdp/detail/scheduler/wave_plan.cuh>

namespace cdp::detail {

/// For the whole block, before the wave at `base` starts. Sets `pass.faulted` if it may not.
__device__ inline void check_strict_wave(run_state* run, scheduler_pass& pass, unsigned queues,
                                         int base) {
  poison_scratch(run, pass.leader.scratch, pass.state, base);
  check_overlaps(run, pass.wave, queues, pass.overlap_root);
  __syncthreads();
  if (threadIdx.x == 0) pass.faulted = load_fresh(&run->faulted) != 0;
}

/// By their calls, because their places in the stack follow addresses that differ between
/// processes.
__device__ inline void sort_wave(scheduler_pass& pass) {
  const auto rank = [](const closed_queue& queue) {
    const queue_type& type = queue.type;
    return u64{static_cast<unsigned>(type.first_call.line)} << 32 | type.record_bytes << 8 |
           static_cast<unsigned>(type.kind) << 1 | (type.tiled ? 1U : 0U);
  };
#pragma unroll 1
  for (unsigned i = 1; i < pass.state.wave_queues; ++i) {
    const closed_queue moved = pass.wave[i];
    unsigned at = i;
#pragma unroll 1
    for (; at > 0 && rank(pass.wave[at - 1]) > rank(moved); --at) pass.wave[at] = pass.wave[at - 1];
    pass.wave[at] = moved;
  }
}

/// For one thread. The launches run one after another, in a shuffled order, so that a wrong order
/// shows. One thread issues all, because only that orders them.
__device__ inline void plan_strict_batch(scheduler_pass& pass) {
  schedule_state& state = pass.state;
  sort_wave(pass);
  // In a shuffled order, any launch may be next.
  bool are_alike = true;
#pragma unroll 1
  for (unsigned i = 0; i < state.wave_queues; ++i) {
    are_alike = are_alike && pass.wave[i].pool_slots == 1;
  }
  const unsigned length = are_alike ? batch_slots / (1 + marker_slots(pass)) : 1;
  state.wave_issued = min_of(state.wave_issued + length, state.wave_launches);
  pass.stream = nullptr;
  pass.issuers = 1;
  pass.settings.shuffles = true;
  pass.settings.shuffle_key = shuffle_key(pass.layout.seed, state.totals.waves);
  pass.chains = false;
  pass.reports_due = 0;
  pass.signal = end_signal::none;
  pass.ends_run = state.stack_size == 0;
}

}  // namespace cdp::detail
