// What the leader's first warp does between two orders. While waves make only direct calls, this is
// all the scheduling that they get.
#pragma once

#include <cdp/detail/scheduler/call_stack.cuh>
#include <cdp/detail/scheduler/orders.cuh>

namespace cdp::detail {

/// The direct calls that are all of a wave.
struct due_list {
  list_head head;
  const uint4* jobs;
};

/// Takes the next wave from what the last one called, or else from the stack, and pushes what must
/// wait for it. False if the next wave has queues, or there is none. `queues` is the size of their
/// stack, and `next` comes with the last wave's forks.
__device__ __forceinline__ bool take_next_list(scheduler_pass& pass, unsigned queues,
                                               const list_head joined, bool skips_waves,
                                               due_list& next) {
  const lane_group warp = full_warp();
  const bool leads = this_lane() == 0;
  call_stack& stack = pass.leader.stack;
  auto& [forks, joins] = pass.desk.calls.made;
  const list_fill forked = next.head.fill;
  if (!forked.is_empty()) {
    push_list(stack, joins, list_place::of(queues, false, true));
    warp.sync();
    if (leads) forks.head.clear();
    if (!skips_waves || !forked.has(list_fill::step_lists) || forked.slices() != 1) return true;
    push_steps(stack, pass.desk.calls.steps, list_place::of(queues, false, false));
  } else if (!joined.fill.is_empty()) {
    next = {joined, joins.jobs};
    next.head.place = list_place::of(queues, false, true);
    warp.sync();
    if (leads) joins.head.clear();
    return true;
  }
  if (stack.used == 0) return false;
  next.head = *top_of(stack);
  if (next.head.place.queues_top() != queues || next.head.place.has_queues()) return false;
  next.jobs = jobs_below(top_of(stack));
  warp.sync();
  if (leads) drop_top(stack, next.head.fill);
  return true;
}

/// What the leader's first warp keeps in registers while it goes from wave to wave.
struct direct_waves {
  u64 next_poll;
  bool runs_slices;  // Itself. If not, `give_order` sees each wave.
  unsigned count = 0;
  unsigned items = 0;
  unsigned copies = 0;

  __device__ __forceinline__ bool is_cancelled(scheduler_pass& pass, u64 now) {
    if (!rarely(full_warp().ballot(now >= next_poll) != 0)) return false;
    full_warp().sync();
    if (this_lane() == 0 && ask_for_cancel(pass, now) != 0) pass.cancelled = true;
    full_warp().sync();
    next_poll = pass.next_poll;
    if (next_poll - pass.start > tenure_ns) runs_slices = false;
    return pass.cancelled;
  }

  __device__ __forceinline__ void end(run_state* run, scheduler_pass& pass, bool is_open) const {
    full_warp().sync();
    if (this_lane() == 0 && count != 0) {
      count_waves(run, pass.state.totals, count, true, items, copies);
      running_wave& wave = pass.leader.wave;
      wave.slices_started = is_open ? 0 : wave.slices;
      wave.turns = 0;
      wave.takes_calls = true;
    }
    full_warp().sync();
  }
};

/// It reads its call before it makes any, so it runs from where the call was made. False if it has
/// ended a lane.
__device__ __forceinline__ bool run_only_slice(crew_desk& desk, const due_list& list,
                                               unsigned turn) {
  const job& only = *reinterpret_cast<const job*>(list.jobs);
  const crew_drain drain = only.drain;
  const unsigned length = only.items;
  full_warp().sync();
  call_drain(drain, desk, only.payload(), {0}, 0, no_record, 0, length, turn);
  if (!warp_is_whole()) return false;
  full_warp().sync();
  return true;
}

/// Goes from wave to wave while each leaves only direct calls, and the next has nothing else. It
/// runs those of a single slice itself, and opens the first that is wider. False if it has come to
/// one that needs the scheduler.
///
/// An order that `is_due` can neither call nor fault, so the next wave is found while it runs, and
/// it is collected only then.
__device__ __forceinline__ bool open_directly(run_state* run, scheduler_pass& pass, bool& is_due) {
  if (pass.state.wave_queues != 0 || pass.cancelled) return false;
  crew_desk& desk = pass.desk;
  const call_stack& stack = pass.leader.stack;
  const auto& [forks, joins] = desk.calls.made;
  const unsigned queues = pass.state.stack_size;
  const unsigned floor = pass.leader.scratch_floor;
  const unsigned least_lists = floor != 0 && floor >= queues ? floor + 1 - queues : 0;
  const u64 before = pass.state.totals.waves;
  const auto most = static_cast<unsigned>(min_of(pass.layout.max_waves - before, 1U << 20));
  direct_waves waves{pass.next_poll, pass.layout.trace == nullptr};
  if (this_lane() == 0) desk.takes_calls = true;

  bool is_open = false;
#pragma unroll 1
  while (waves.count != most) {
    // All the loads first, so that they overlap.
    const u64 now = gpu_clock();
    due_list next{forks.head, forks.jobs};
    const list_head joined = joins.head;
    const bool is_needed = desk.needs_scheduler != 0;
    const bool is_cramped = !has_room(stack);
    const bool is_low = stack.lists < least_lists;
    if (is_needed || is_cramped || is_low || waves.is_cancelled(pass, now) ||
        !take_next_list(pass, queues, joined, waves.runs_slices, next)) {
      break;
    }
    if (is_due) {
      is_due = false;
      collect_order(run, pass);
      full_warp().sync();
    }
    ++waves.count;
    waves.items += next.head.items;
    waves.copies += next.head.copies;
    if (this_lane() == 0) desk.calls.offer_results(before + waves.count);
    if (!waves.runs_slices || next.head.fill.slices() != 1) {
      take_list(pass, next.head, next.jobs);
      is_open = true;
      break;
    }
    if (!run_only_slice(desk, next, waves.count)) return false;
  }
  waves.end(run, pass, is_open);
  return is_open;
}

/// After a wave that has been collected. Only the scheduler can end a trace.
__device__ __forceinline__ bool is_over(const scheduler_pass& pass) {
  const auto& [forks, joins] = pass.desk.calls.made;
  return (pass.desk.needs_scheduler | pass.state.stack_size | pass.leader.stack.lists |
          forks.head.fill.word | joins.head.fill.word) == 0 &&
         pass.layout.trace == nullptr;
}

__device__ __forceinline__ next_step lead(run_state* run, scheduler_pass& pass) {
  const running_wave& wave = pass.leader.wave;
  bool is_due = pass.has_order;
  bool collects_late = !wave.may_call && wave.slices_started == wave.slices &&
                       pass.state.wave_queues == 0 && pass.layout.trace == nullptr;
#pragma unroll 1
  for (;; collects_late = false) {
    if (is_due && !collects_late) {
      is_due = false;
      if (!collect_order(run, pass)) return next_step::stop;
      if (pass.desk.order.turns != 0) hand_back(run, pass);
      full_warp().sync();
    }
    if (wave.slices_started != wave.slices) break;
    if (pass.chained == 0) begin_scheduler_trace(run, pass);
    if (open_directly(run, pass, is_due)) break;
    if (is_due) continue;
    if (!warp_is_whole() || !is_over(pass)) return next_step::schedule;
    if (this_lane() == 0) forget_turn_types(run, pass.leader);
    return next_step::end;
  }
  return give_order(run, pass);
}

}  // namespace cdp::detail
