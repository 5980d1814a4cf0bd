// The scheduler's part of a trace: a record for itself after each wave, and one for each child.
//
// A wide drain marks its own end, and a job of the crew ends as the scheduler starts. Any other
// child is followed in its stream by a kernel that marks it, unless it is alone.
//
// The work is not inlined, so that a run that is not traced does not fetch the code.
#pragma once

#include <cdp/detail/queue/turn_queues.cuh>
#include <cdp/detail/report/warp_copies.cuh>
#include <cdp/detail/scheduler/pass.cuh>

namespace cdp::detail {

/// For one whole warp.
__device__ __noinline__ inline void record_scheduler(run_state* run, scheduler_pass& pass) {
  const u64 start = gpu_clock();
  const lane_group warp = full_warp();
  const u64 warp_copies = warp.inclusive_sum(warp_copies_part(run));
  if (warp.is_last()) {
    pass.traced = next_record(pass.layout.trace);
    pass.traced->kind = traced_kind::scheduler;
    pass.traced->start = start;
    pass.traced->end = start;
    pass.traced->items = warp_copies;
    pass.traced->joins = false;
  }
  warp.sync();
}

__device__ __forceinline__ void begin_scheduler_trace(run_state* run, scheduler_pass& pass) {
  if (pass.layout.trace != nullptr) record_scheduler(run, pass);
}

/// For one thread.
__device__ __forceinline__ void end_scheduler_trace(scheduler_pass& pass) {
  if (pass.traced != nullptr) pass.traced->end = gpu_clock();
  pass.traced = nullptr;
}

/// A record for one child of the running wave.
__device__ inline trace_record* record_child(const scheduler_pass& pass, const origin& from,
                                             bool joins, bool in_crew) {
  trace_record* traced = next_record(pass.layout.trace);
  mark_call(traced, from);
  traced->calls = 1;
  traced->items = 0;
  traced->wave = pass.state.totals.waves;
  traced->base = pass.base();
  traced->joins = joins;
  traced->in_crew = in_crew;
  traced->body = nullptr;
  traced->end = 0;
  return traced;
}

__device__ __forceinline__ traced_kind traced_job(task_kind kind) {
  switch (kind) {
    case task_kind::body: return traced_kind::wide;
    case task_kind::handles: return traced_kind::blocks;
    case task_kind::reduction: return traced_kind::reduction;
    case task_kind::transform: return traced_kind::transform;
    case task_kind::scan: return traced_kind::scan;
    default: return traced_kind::kernel_copy;
  }
}

/// For one thread. The job's drain adds what only it can tell.
__device__ __forceinline__ trace_record* record_job(const scheduler_pass& pass, const job& each) {
  trace_record* traced = record_child(pass, each.from, pass.leader.wave.joins, true);
  const auto* queue = static_cast<const job_queue*>(each.payload());
  if (each.is_queue) traced->calls = queue->counter.records();
  traced->kind = traced_job(each.kind);
  if (each.kind == task_kind::body || each.kind == task_kind::handles) {
    traced->items = each.is_queue ? queue->asked_items : each.items;
  }
  return traced;
}

/// For the leader's first warp, as the running wave's jobs start.
__device__ __noinline__ inline void trace_jobs(scheduler_pass& pass) {
  if (this_lane() == 0) end_scheduler_trace(pass);
  pass.desk.order.for_each_job(pass.leader.wave.slices, [&](const job& each) {
    if (this_lane() == 0) pass.desk.traced = record_job(pass, each);
    full_warp().sync();
    if (each.kind == task_kind::handles) {
      run_rows_of(pass.desk, each, 0, 0, pass.desk.traced);
    } else {
      run_part_of(pass.desk, each, 0, 0);
    }
    full_warp().sync();
  });
}

/// For one whole warp, as a turn starts that runs what the last one queued of `type`.
__device__ __noinline__ inline void trace_turn(run_state* run, scheduler_pass& pass, unsigned turn,
                                               unsigned type, queue_counter counter) {
  const queue_type& queued = pass.leader.turn_types[type];
  if (this_lane() == 0) {
    trace_record* traced =
        record_child(pass, first_call_of(run, turn_queue(turn - 1, type)), queued.joins, true);
    traced->kind = traced_kind::wide;
    traced->wave += turn;
    traced->calls = counter.records();
    traced->items = counter.units();
    pass.desk.traced = traced;
  }
  full_warp().sync();
  call_drain(queued.drain, pass.desk, nullptr, counter, 0, 0, 0, 0, 0);
  full_warp().sync();
}

struct traced_child {
  trace_record* record;
  bool needs_marker;  // For its end.
};

/// Records a child that is about to be issued.
__device__ __noinline__ inline traced_child trace_launch(const scheduler_pass& pass,
                                                         const child_request& request) {
  const closed_queue& queue = request.queue;
  trace_log* log = pass.layout.trace;
  trace_record* traced = record_child(pass, queue.type.first_call, queue.type.joins, false);
  if (traced == log->records() + log->capacity) return {traced, false};
  with_kind(queue, [&](auto kind) { decltype(kind)::describe(request, *traced); });
  traced->start = gpu_clock();

  const traced_kind kind = traced->kind;
  const bool marks_own_end = kind != traced_kind::blocks && kind != traced_kind::launch &&
                             kind != traced_kind::stream && kind != traced_kind::runtime_copy;
  // After a batch of one that has no other behind it, the scheduler starts when a marker would.
  const bool is_alone =
      pass.state.wave_issued - pass.batch_begin == 1 && !pass.ends_run && !pass.chains;
  return {traced, !marks_own_end && !is_alone};
}

}  // namespace cdp::detail
