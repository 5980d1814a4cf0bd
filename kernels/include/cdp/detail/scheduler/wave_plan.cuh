// The scheduler's decisions about the wave on top of its stack. Each is for one thread.
#pragma once

#include <cdp/detail/scheduler/trace.cuh>

namespace cdp::detail {

constexpr unsigned max_chained_waves = 4;

/// Counts the wave that is about to start, and says why it may not.
__device__ inline problem begin_wave(scheduler_pass& pass, unsigned queues, bool scratch_awaits) {
  schedule_state& state = pass.state;
  run_totals& totals = state.totals;
  state.wave_queues = queues;
  state.wave_launches = 0;
  state.wave_issued = 0;
  if (queues == 0) return {};
  if (pass.cancelled) return {cause::cancelled};
  const u64 waves_left = pass.layout.max_waves - totals.waves;
  if (waves_left == 0) return {cause::too_many_waves, 0, pass.layout.max_waves};

  state.wave_first_page = pass.wave[0].wave_first_page;
#pragma unroll 1
  for (unsigned i = 0; i < queues; ++i) {
    const closed_queue& queue = pass.wave[i];
    const unsigned launches = launches_for(queue);
    state.wave_launches += launches;
    with_kind(queue, [&](auto kind) { decltype(kind)::count(queue, launches, totals); });
  }

  pass.settings.resident = queues == 1 && is_narrow(pass.layout, pass.wave[0]);
  // Scratch is released by what follows this very wave, so the scheduler must see that.
  pass.settings.last_turn =
      scratch_awaits ? 0 : static_cast<unsigned>(min_of(waves_left - 1, u64{max_resident_turns}));
  totals.waves += 1;
  totals.resident_waves += pass.settings.resident ? 1 : 0;
  return {};
}

/// How many more of the wave's launches fit in the executor's share of the pool.
__device__ inline unsigned batch_length(const scheduler_pass& pass) {
  unsigned slots = batch_slots;
  unsigned length = 0;
  u64 skipped = pass.state.wave_issued;
#pragma unroll 1
  for (unsigned i = 0; i < pass.state.wave_queues; ++i) {
    const unsigned each =
        min_of(pool_slots_for(pass.wave[i]) + trace_slots(pass.layout), batch_slots);
    const unsigned launches = launches_for(pass.wave[i]);
    const auto done = static_cast<unsigned>(min_of(skipped, u64{launches}));
    skipped -= done;
    const unsigned taken = min_of(launches - done, slots / each);
    length += taken;
    slots = taken == launches - done ? slots - taken * each : 0;
  }
  return length;
}

__device__ inline void take_batch(scheduler_pass& pass, unsigned length) {
  pass.batch_begin = pass.state.wave_issued;
  pass.state.wave_issued = min_of(pass.batch_begin + length, pass.state.wave_launches);
}

/// Chooses the next batch, and what follows it. `chained` waves came before it in this pass.
///
/// A wave in which nothing takes a context can make no work and no fault, so what follows is known
/// already. If that is nothing, the run needs no further scheduler. If it is one launch, this
/// scheduler makes it, as a tail launch. Each saves about 10 microseconds.
__device__ inline void plan_batch(scheduler_pass& pass, unsigned chained) {
  schedule_state& state = pass.state;
  const unsigned queues = state.wave_queues;
  take_batch(pass, batch_length(pass));
  pass.stream = chained != 0 ? cudaStreamTailLaunch : cudaStreamFireAndForget;
  pass.issuers = scheduler_threads;

  bool next_is_known = state.wave_issued == state.wave_launches;
#pragma unroll 1
  for (unsigned i = 0; i < queues; ++i) {
    next_is_known = next_is_known && !pass.wave[i].type.takes_context;
  }
  pass.ends_run = next_is_known && state.stack_size == queues;
  // A wave that may not start is left to the next scheduler, so that this one's launches end first.
  pass.chains = next_is_known && !pass.ends_run && chained < max_chained_waves &&
                queues < open_queues && state.totals.waves < pass.layout.max_waves &&
                pass.wave[queues].wave_queues == 1 && launches_for(pass.wave[queues]) == 1;
}

}  // namespace cdp::detail
