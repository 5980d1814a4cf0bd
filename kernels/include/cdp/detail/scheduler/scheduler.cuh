// The scheduler: all the leader's threads, between two waves that are more than direct calls.
#pragma once

#include <cdp/detail/scheduler/batch.cuh>
#include <cdp/detail/scheduler/strict.cuh>

namespace cdp::detail {

__device__ inline bool uses_scratch(const scheduler_pass& pass) {
  return pass.state.scratch_ranges != 0 || pass.heap.top != 0;
}

/// Pops the wave that has ended, and pushes what it left. Thread i brings open queue i.
__device__ inline void close_wave(run_state* run, scheduler_pass& pass, const closing_queue& own) {
  schedule_state& state = pass.state;
  call_stack& stack = pass.leader.stack;
  const auto base = static_cast<int>(pass.base());
  auto& [forks, joins] = pass.desk.calls.made;
  const bool joins_directly = !joins.head.fill.is_empty();
  if (threadIdx.x == 0) state.known_pages = max_of(state.known_pages, pass.heap.pages_in_use);
  if (pass.heap.has_seats) clear_seats(run);
  retire_wave(run, pass.layout, state, pass.heap.pages_in_use);
  unsigned forked = 0;
  unsigned joined = 0;
  if (__syncthreads_or(own.mapped_pages != 0) != 0) {
    push_waves(run, pass.layout, state, pass.heap.pages_in_use, own, pass.tally);
    forked = pass.tally.queues[0];
    joined = pass.tally.queues[1];
  }
  if (threadIdx.x < warp_lanes) {
    push_list(stack, joins, list_place::of(state.stack_size - forked, joined != 0, true));
    push_list(stack, forks, list_place::of(state.stack_size, forked != 0, false));
  }
  if (threadIdx.x == warp_lanes) {
    if (uses_scratch(pass)) {
      note_scratch(pass.leader.scratch, state, pass.heap, base, joined != 0 || joins_directly);
    }
    learn_from_launch(pass);
  }
}

/// Makes the top of the stacks the running wave. Sets `pass.faulted` if it may not start.
__device__ inline void open_wave(run_state* run, scheduler_pass& pass) {
  schedule_state& state = pass.state;
  leader_state& leader = pass.leader;
  if (__syncthreads_or(leader.stack.used == 0 && leader.stack.older_page != 0) != 0) {
    move_stack_in(run, pass);
  }
  if (threadIdx.x >= warp_lanes && !pass.layout.mode.strict) return;

  const list_head* calls = list_due(pass);
  const bool has_queues = state.stack_size != 0 && (calls == nullptr || calls->place.has_queues());
  const unsigned queues = has_queues ? pass.wave[0].wave_queues : 0;
  const bool is_over = calls == nullptr && !has_queues;
  const int base = is_over ? -1
                           : static_cast<int>(state.stack_size - queues + leader.stack.lists -
                                              (calls != nullptr ? 1 : 0));
  if (pass.layout.mode.strict) check_strict_wave(run, pass, queues, base);
  if (calls != nullptr) {
    take_list(pass, *calls, jobs_below(calls));
    full_warp().sync();
  }
  if (threadIdx.x != 0) return;
  if (calls != nullptr) drop_top(leader.stack, calls->fill);

  running_wave& wave = leader.wave;
  if (calls == nullptr) {
    wave.slices = wave.job_quads = wave.asked_items = wave.copies = 0;
    wave.folds = false;
  }
  wave.slices_started = 0;
  state.wave_queues = queues;
  state.wave_first_page = pass.wave[0].wave_first_page;
  state.wave_launches = state.wave_issued = 0;

  scratch_outlook scratch{false, 0};
  if (uses_scratch(pass)) {
    scratch = release_scratch(run, leader.scratch, state, base);
    pass.heap.top = state.scratch_top;
  }
  leader.scratch_floor = scratch.floor;
  run->heap.reset(pass.heap.pages_in_use, pass.heap.bottom, pass.heap.top);
  if (pass.faulted || is_over) return;
  const problem found = begin_wave(run, pass, scratch.awaits_wave);
  pass.faulted = raise_any(run, pass.any_call(), found);
}

/// For one thread. Between two batches of a wave, no new wave begins that could notice a cancel.
__device__ inline void open_batch(run_state* run, scheduler_pass& pass) {
  pass.faulted = pass.cancelled && pass.state.wave_issued != 0 &&
                 raise_any(run, pass.wave[0].type.first_call, {cause::cancelled});
  pass.batch_begin = pass.state.wave_issued;
  // One for a child that waits its turn would be gone by then.
  pass.may_prime = pass.chained == 0 && !pass.layout.mode.strict ? 1 : 0;
}

/// For one thread.
__device__ inline void begin_batch(run_state* run, scheduler_pass& pass) {
  open_batch(run, pass);
  pass.layout.mode.strict ? plan_strict_batch(pass) : plan_batch(pass);
}

/// Goes on to the next wave or batch, and says whether that starts with jobs for the crew. If not,
/// and there is no fault, a batch is due. It ends with a barrier.
template <bool PlansBatch>
__device__ inline bool schedule(run_state* run, scheduler_pass& pass) {
  schedule_state& state = pass.state;
  const bool leads = threadIdx.x == 0;
  // Asked first and used late, because the host's answer takes as long as all the bookkeeping.
  const unsigned cancelled =
      threadIdx.x == crew_threads - 1 && pass.chained == 0 ? poll_for_cancel(pass, gpu_clock()) : 0;
  const bool wave_is_over = state.wave_issued == state.wave_launches;
  closing_queue own{};
  if (wave_is_over) {
    if (!has_room(pass.leader.stack)) move_stack_out(run, pass);
    if (threadIdx.x < open_queues) own = take_open_queue(run, threadIdx.x);
    load_page_numbers(run, pass.layout, state);
  }
  if (leads) {
    // A fault lets its wave finish, so launches still follow the crew's part of it.
    pass.faulted = run->faulted != 0 && (wave_is_over || !pass.has_order);
    pass.heap = settle_heap(run, state);
    // Trees take their memory as seats do.
    if (pass.heap.has_seats) state.totals.tree_tasks += atomicExch(&run->trees.tasks, 0);
    pass.desk.needs_scheduler = 0;
    pass.has_order = false;
  }
  __syncthreads();
  if (pass.faulted) return false;

  if (wave_is_over) close_wave(run, pass, own);
  if (cancelled != 0) pass.cancelled = true;
  load_top_wave(pass.layout, state.stack_size, pass.wave);
  if (wave_is_over) open_wave(run, pass);
  bool has_jobs = false;
  if (leads && !pass.faulted) {
    has_jobs = pass.leader.wave.slices_started != pass.leader.wave.slices;
    if (PlansBatch && !has_jobs) begin_batch(run, pass);
    run->schedule = state;
  }
  // A child sees what its launching thread has seen, and reads the state and the stack's pages.
  return __syncthreads_or(has_jobs) != 0;
}

/// Leaves the workspace ready for the next run. After a fault it is the host that has it cleared,
/// so that runs already queued stop too, and no second fault can go unseen. For one whole warp.
///
/// The last children may still be running, but they only read records, and take no memory.
/// `pages` is a peak that the totals may lack.
__device__ inline void end_run(run_state* run, const scheduler_pass& pass, bool faulted,
                               u64 pages) {
  u64 warp_copies = load_fresh(&warp_copies_part(run));
  if (warp_copies != 0 && !faulted) warp_copies_part(run) = 0;
  const lane_group warp = full_warp();
  warp_copies = warp.inclusive_sum(warp_copies);
  if (!warp.is_last()) return;

  run_totals totals = pass.state.totals;
  totals.kernel_copies += warp_copies;
  totals.peak_pages = max_of(totals.peak_pages, pages);
  pass.layout.host->totals = totals;
  if (faulted) return;
  run->heap.reset(0, 0, 0);
  memset(&run->schedule, 0, sizeof run->schedule);
  run->heap.gap_next = 0;
  run->label.type = 0;
  run->root_tickets = 0;
  run->runs.ended = run->runs.with_this_run();
  run->runs.is_replay = false;
}

}  // namespace cdp::detail
