// How the leader's first warp gives the crew an order, and collects it.
#pragma once

#include <cdp/detail/scheduler/costs.cuh>
#include <cdp/detail/scheduler/turns.cuh>

namespace cdp::detail {

/// If blocks are missing, an order is cut to this many rounds, so that late ones can join the next.
constexpr unsigned short_handed_rounds = 4;

/// Its turns are cut too, until blocks have had this long to start.
constexpr u64 enrolment_ns = 100'000;

/// Each pass does something, so a run cannot go round without progress. And a fault lets its wave
/// finish, but after one the next pass would start nothing.
__device__ __forceinline__ bool may_hand_over(run_state* run, const scheduler_pass& pass) {
  return pass.has_worked &&
         (pass.leader.wave.slices_started == 0 || load_fresh(&run->faulted) == 0);
}

/// With its workers dismissed. A program's leader does, for one order after it has asked for
/// others.
__device__ __forceinline__ bool goes_on_alone(const scheduler_pass& pass) {
  return pass.runs_program && !pass.has_worked;
}

/// For an order that has only `blocks`, in a pass that is `age_ns` old.
__device__ __forceinline__ void cut_short(unsigned blocks, u64 age_ns, unsigned& slices,
                                          unsigned& turns) {
  if (age_ns < enrolment_ns) turns = min_of(turns, short_handed_rounds);
  if (slices > blocks * crew_warps * short_handed_rounds) {
    slices = blocks * crew_warps * short_handed_rounds;
    turns = 0;
  }
}

/// Shares the running wave's jobs, or a part of them, among the blocks that are there.
__device__ __forceinline__ next_step give_order(run_state* run, scheduler_pass& pass) {
  const u64 now = full_warp().from_lane(gpu_clock(), 0);
  running_wave& wave = pass.leader.wave;
  if (rarely(now - pass.start > tenure_ns) && may_hand_over(run, pass)) return next_step::leave;

  const unsigned first = wave.slices_started;
  unsigned slices = wave.slices - first;
  unsigned turns = wave.turns;
  unsigned blocks = min_of(turns != 0 ? turn_blocks : (slices - 1) / crew_warps + 1, gridDim.x);
  const bool is_posted = blocks > 1 && !rarely(pass.is_dismissed);
  unsigned post = 0;
  unsigned slices_per_warp = 1;
  if (blocks > 1) {
    if (!is_posted && !goes_on_alone(pass)) return next_step::leave;
    crew_gate gate{crew_gate::dismissed};
    if (is_posted) gate = announce_post(run, pass);
    post = gate.posts() + 1;
    const unsigned present = gate.is_open() ? gate.blocks() : 1;
    if (rarely(!gate.is_open()) && may_hand_over(run, pass)) return next_step::leave;
    if (rarely(present < blocks)) {
      blocks = present;
      cut_short(blocks, now - pass.start, slices, turns);
    }
  }
  if (slices > blocks * crew_warps) slices_per_warp = (slices - 1) / (blocks * crew_warps) + 1;
  if (rarely(pass.layout.trace != nullptr && first == 0)) trace_jobs(pass);

  crew_order& order = pass.desk.order;
  full_warp().sync();
  if (this_lane() == 0) {
    order.blocks = blocks;
    order.words = (offsetof(crew_order, jobs) + wave.job_quads * sizeof(uint4)) / sizeof(unsigned);
    order.first_slice = first;
    order.end_slice = first + slices;
    order.slices_per_warp = slices_per_warp;
    order.turns = turns;
    wave.slices_started = first + slices;
    wave.start = now;
    pass.desk.takes_calls = wave.takes_calls;
    pass.has_order = true;
    pass.has_worked = true;
  }
  full_warp().sync();
  if (is_posted) post_order(run, order, post);
  return next_step::run;
}

/// A direct reduction has one slice past its tiles, which folds their results.
__device__ __forceinline__ void fold_tiles(crew_desk& desk) {
  desk.order.for_each_job(desk.order.end_slice, [&](const job& each) {
    if (each.kind == task_kind::reduction && !each.is_queue && each.items > warp_lanes) {
      run_part_of(desk, each, each.items, warp_lanes);
    }
  });
  full_warp().sync();
}

/// Waits for the workers' reports. False if the crew is broken.
__device__ __forceinline__ bool collect_order(run_state* run, scheduler_pass& pass) {
  crew_desk& desk = pass.desk;
  const unsigned workers = desk.order.blocks - 1;
  if (workers != 0) {
    bool is_whole = true;
    if (this_lane() == 0) {
      const u64 lesson_ns = least_lesson_ns(desk);  // While there is time.
      is_whole = collect_reports(run, desk, workers);
      if (rarely(gpu_clock() - pass.leader.wave.start >= lesson_ns)) learn_from_crew(pass);
    }
    full_warp().sync();
    if (!full_warp().all(is_whole)) return false;
  }
  if (pass.leader.wave.folds && desk.order.end_slice == pass.leader.wave.slices) fold_tiles(desk);
  return true;
}

}  // namespace cdp::detail
