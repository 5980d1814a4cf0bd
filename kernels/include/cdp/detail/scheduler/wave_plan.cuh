// The scheduler's decisions about the wave on top of its stacks. Each is for one thread.
#pragma once

#include <cdp/detail/scheduler/leader.cuh>

namespace cdp::detail {

constexpr unsigned max_chained_waves = 4;

/// Of threads. The leader would only be in the way of a wider wave.
constexpr u64 widest_awaited = u64{1} << 23;

__device__ inline void add_queue_job(scheduler_pass& pass, const closed_queue& queue) {
  running_wave& wave = pass.leader.wave;
  const auto items = static_cast<unsigned>(queue.crew_items());
  job* added = reinterpret_cast<job*>(pass.desk.order.jobs + wave.job_quads);
  *added = {queue.type.drain, items, queue_job_quads, queue.type.kind, true, queue.type.first_call};
  *reinterpret_cast<job_queue*>(added + 1) = {pass.layout.stack_pages + queue.first_page,
                                              queue.counter, queue.type.unit_shift(),
                                              static_cast<unsigned>(queue.items())};
  wave.job_quads += queue_job_quads;
  wave.slices += slices_of(items);
  wave.joins = queue.type.joins;
  // Many calls will make many. Were a few of those direct and the rest launched, the two parts
  // would run one after the other.
  if (queue.counter.records() >= least_turn_calls) wave.takes_calls = false;
}

/// Counts the wave that is about to start, and says why it may not. Its direct calls are in place.
__device__ inline problem begin_wave(run_state* run, scheduler_pass& pass, bool scratch_awaits) {
  schedule_state& state = pass.state;
  running_wave& wave = pass.leader.wave;
  const unsigned queues = state.wave_queues;
  if (pass.cancelled) return {cause::cancelled};
  const u64 waves_left = pass.layout.max_waves - state.totals.waves;
  if (waves_left == 0) return {cause::too_many_waves, 0, pass.layout.max_waves};

  const bool is_resident = crew_takes(pass, queues);
  count_waves(run, state.totals, 1, is_resident, wave.asked_items, wave.copies);
  pass.desk.calls.offer_results(state.totals.waves);
  wave.turns = 0;
  wave.takes_calls = true;
#pragma unroll 1
  for (unsigned i = 0; i < queues; ++i) {
    const closed_queue& queue = pass.wave[i];
    const unsigned launches = is_resident ? 0 : queue.launches;
    state.wave_launches += launches;
    with_kind(queue, [&](auto kind) { decltype(kind)::count(queue, launches, state.totals); });
    if (is_resident) add_queue_job(pass, queue);
  }
  // Scratch is released by what follows this very wave, so the scheduler must see that.
  if (is_resident && queues == 1 && !scratch_awaits && starts_turns(pass.wave[0]) &&
      wave.slices <= 2 * turn_blocks * crew_warps) {
    wave.turns = min_of(waves_left - 1, most_turns);
    add_turn_type(run, pass.leader, pass.wave[0].type);
  }
  return {};
}

/// Of the launch pool, for each child: its stream, and the kernel that marks its end.
__device__ inline unsigned marker_slots(const scheduler_pass& pass) {
  return pass.layout.trace != nullptr || pass.runs_program ? 2 : 0;
}

/// Takes as many more of the wave's launches as fit in the executor's share of the pool.
__device__ inline void take_batch(scheduler_pass& pass) {
  unsigned slots = batch_slots - pass.slots_used;
  u64 skipped = pass.state.wave_issued;
  bool is_full = false;
#pragma unroll 1
  for (unsigned i = 0; i < pass.state.wave_queues && !is_full; ++i) {
    const unsigned each = min_of(pass.wave[i].pool_slots + marker_slots(pass), batch_slots);
    const unsigned launches = pass.wave[i].launches;
    const auto done = static_cast<unsigned>(min_of(skipped, u64{launches}));
    skipped -= done;
    const unsigned taken = u64{launches - done} * each <= slots ? launches - done : slots / each;
    pass.state.wave_issued += taken;
    slots -= taken * each;
    is_full = taken != launches - done;
  }
  pass.slots_used = batch_slots - slots;
}

/// Whether the wave below the running one is best run as a single launch, and may start.
__device__ inline bool can_chain(const scheduler_pass& pass) {
  const schedule_state& state = pass.state;
  const call_stack& stack = pass.leader.stack;
  const unsigned below = state.stack_size - state.wave_queues;
  if (below == 0 || state.wave_queues == open_queues || pass.chained == max_chained_waves ||
      state.totals.waves == pass.layout.max_waves || pass.cancelled ||
      (stack.lists != 0 && (stack.used == 0 || top_of(stack)->place.queues_top() >= below))) {
    return false;
  }
  const closed_queue& next = pass.wave[state.wave_queues];
  // The workers leave at a launch, and a pass that brings them back costs more than a chained one.
  const bool is_for_leader =
      next.suits_crew && slices_of(next.crew_items()) <= crew_warps && !starts_turns(next);
  return next.wave_queues == 1 && next.launches == 1 && !is_for_leader &&
         with_kind(next, [](auto kind) { return decltype(kind)::may_follow_at_once; }) &&
         pass.slots_used + next.pool_slots + marker_slots(pass) <= batch_slots;
}

/// Chooses the next batch, and what follows it.
///
/// A wave in which nothing takes a context can make no work and no fault, so what follows is known
/// already. If that is nothing, the run needs no further scheduler. If it is one launch, that goes
/// behind this batch at once, and costs no time if the batch lasts.
__device__ inline void plan_batch(scheduler_pass& pass) {
  schedule_state& state = pass.state;
  take_batch(pass);
  const bool is_single = state.wave_launches == 1;
  const bool ends_wave = state.wave_issued == state.wave_launches;
  bool next_is_known = ends_wave && pass.leader.wave.slices == 0;
  end_signal signal = ends_wave && pass.batch_begin == 0 && pass.slots_used < batch_slots / 2 &&
                              (pass.chained == 0 || pass.stream != cudaStreamTailLaunch)
                          ? end_signal::own
                          : end_signal::none;
#pragma unroll 1
  for (unsigned i = 0; i < state.wave_queues; ++i) {
    const closed_queue& queue = pass.wave[i];
    next_is_known = next_is_known && !queue.type.takes_context;
    if (signal != end_signal::none) signal = queue.signal;
    if ((signal == end_signal::marker && !is_single) ||
        queue.padded_items() * max_of(queue.type.block_threads, 1U) > widest_awaited) {
      signal = end_signal::none;
    }
  }
  pass.ends_run = next_is_known && pass.base() == 0;
  pass.chains = next_is_known && can_chain(pass);
  pass.signal = pass.ends_run || pass.chains ? end_signal::none : signal;
  pass.settings.is_awaited = pass.signal == end_signal::own;
  pass.reports_due = 0;
  pass.slots_used += pass.signal == end_signal::marker ? 1 : 0;
  pass.issuers = batch_slots;

  // The NULL stream is ordered, so it is for one child at a time. What follows several is a tail.
  if (pass.chained == 0) {
    const bool is_followed = pass.chains || pass.signal == end_signal::marker;
    pass.stream = is_single && is_followed ? nullptr : cudaStreamFireAndForget;
  }
}

}  // namespace cdp::detail
