// The scheduler's decisions about the wave on top of its stack. Each is for one thread.
#pragma once

#include <cdp/detail/issue.cuh>
#include <cdp/detail/min_max.hpp>
#include <cdp/detail/wave_stack.cuh>

namespace cdp::detail {

/// An executor's share of the launch pool is 128 slots; the rest of it is for tail launches.
constexpr unsigned batch_slots = 120;
static_assert(batch_slots <= scheduler_threads, "each launch is issued by its own thread");
constexpr unsigned max_chained_waves = 4;
constexpr unsigned trace_slots = 2;  // A traced child's stream, and the kernel that marks its end.

/// What the scheduler's threads share.
struct scheduler_step {
  workspace_layout layout;
  schedule_state state;
  heap_state heap;
  closed_queue wave[open_queues];  // The top of the stack, which may reach below the running wave.
  push_tally tally;
  issue_settings settings;
  trace_record* traced;  // The scheduler's own.
  u64 batch_begin;
  unsigned overlap_root;
  bool faulted;
  bool cancelled;
  bool ends_run;
  bool chains;
};

/// A user's function makes launches of its own. CUB's also needs the free memory to itself.
__device__ inline unsigned slots_for(task_kind kind) {
  constexpr unsigned stream_slots = 15;
  return kind == task_kind::cub ? batch_slots : kind == task_kind::stream ? stream_slots : 1;
}

/// Counts the wave that is about to start, and says why it may not.
__device__ inline problem begin_wave(scheduler_step& step, unsigned queues, bool scratch_awaits) {
  schedule_state& state = step.state;
  run_totals& totals = state.totals;
  state.wave_queues = queues;
  state.wave_launches = 0;
  state.wave_issued = 0;
  if (queues == 0) return {};
  if (step.cancelled) return {cause::cancelled};
  const u64 waves_left = step.layout.max_waves - totals.waves;
  if (waves_left == 0) return {cause::too_many_waves, 0, step.layout.max_waves};

  state.wave_first_page = step.wave[0].wave_first_page;
#pragma unroll 1
  for (unsigned i = 0; i < queues; ++i) {
    const closed_queue& queue = step.wave[i];
    const unsigned launches = launches_for(queue);
    const bool on_runtime = uses_runtime(queue);
    state.wave_launches += launches;
    totals.items += users_items(queue);
    (on_runtime ? totals.runtime_copies : totals.launches) += launches;
    if (is_transfer(queue.type.kind) && !on_runtime) {
      totals.kernel_copies += queue.counter & slot_mask;
    }
  }

  step.settings.resident =
      queues == 1 && !step.layout.mode.strict && is_narrow(step.layout, step.wave[0]);
  // Scratch is released by what follows this very wave, so the scheduler must see that.
  step.settings.last_turn =
      scratch_awaits ? 0 : static_cast<unsigned>(min_of(waves_left - 1, u64{max_resident_turns}));
  totals.waves += 1;
  totals.resident_waves += step.settings.resident ? 1 : 0;
  return {};
}

/// By their calls, because their places in the stack follow addresses that differ between
/// processes.
__device__ inline void sort_wave(scheduler_step& step) {
  const auto rank = [](const closed_queue& queue) {
    const queue_type& type = queue.type;
    return u64{static_cast<unsigned>(type.first_call.line)} << 32 | type.record_bytes << 8 |
           static_cast<unsigned>(type.kind) << 1 | (type.tiled ? 1U : 0U);
  };
#pragma unroll 1
  for (unsigned i = 1; i < step.state.wave_queues; ++i) {
    const closed_queue moved = step.wave[i];
    unsigned at = i;
#pragma unroll 1
    for (; at > 0 && rank(step.wave[at - 1]) > rank(moved); --at) step.wave[at] = step.wave[at - 1];
    step.wave[at] = moved;
  }
}

/// How many more of the wave's launches fit in the executor's share of the pool.
__device__ inline unsigned batch_length(const scheduler_step& step) {
  unsigned slots = batch_slots;
  unsigned length = 0;
  u64 skipped = step.state.wave_issued;
#pragma unroll 1
  for (unsigned i = 0; i < step.state.wave_queues; ++i) {
    unsigned each = slots_for(step.wave[i].type.kind);
    // In a shuffled order, any of them may be next.
    if (step.layout.mode.strict && each != 1) return 1;
    if (step.layout.trace != nullptr) each = min_of(each + trace_slots, batch_slots);
    const unsigned launches = launches_for(step.wave[i]);
    const auto done = static_cast<unsigned>(min_of(skipped, u64{launches}));
    skipped -= done;
    const unsigned taken = min_of(launches - done, slots / each);
    length += taken;
    slots = taken == launches - done ? slots - taken * each : 0;
  }
  return length;
}

/// Chooses the next batch, and what follows it. `chained` waves came before it in this scheduler.
///
/// A wave in which nothing takes a context can make no work and no fault, so what follows is known
/// already. If that is nothing, the run needs no further scheduler. If it is one launch, this
/// scheduler makes it, as a tail launch. Each saves about 10 microseconds.
__device__ inline void plan_batch(scheduler_step& step, unsigned chained) {
  schedule_state& state = step.state;
  const bool strict = step.layout.mode.strict;
  const unsigned queues = state.wave_queues;
  if (strict) sort_wave(step);
  step.batch_begin = state.wave_issued;
  state.wave_issued = min_of(state.wave_issued + batch_length(step), state.wave_launches);

  // Strict mode runs a wave's launches one after another, so that a wrong order shows.
  step.settings.stream = chained != 0 ? cudaStreamTailLaunch
                         : strict     ? cudaStream_t{}
                                      : cudaStreamFireAndForget;
  if (strict) step.settings.shuffle_key = shuffle_key(step.layout.seed, state.totals.waves);

  bool foreseen = state.wave_issued == state.wave_launches && (!strict || queues == 0);
#pragma unroll 1
  for (unsigned i = 0; i < queues; ++i) foreseen = foreseen && !step.wave[i].type.takes_context;
  step.ends_run = foreseen && state.stack_size == queues;
  // A wave that may not start is left to the next scheduler, so that this one's launches end first.
  step.chains = foreseen && !step.ends_run && chained < max_chained_waves && queues < open_queues &&
                state.totals.waves < step.layout.max_waves && step.wave[queues].wave_queues == 1 &&
                launches_for(step.wave[queues]) == 1;
}

}  // namespace cdp::detail
