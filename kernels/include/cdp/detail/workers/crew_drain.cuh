// How a warp of the crew runs its part of a job. The crew knows no body types: it calls one of
// these functions through a pointer.
#pragma once

#include <cdp/detail/workers/handle_drain.cuh>

namespace cdp::detail {

/// For a `crew_drain` that is not given a slice of a turn, whose first record is known.
constexpr unsigned no_record = ~0U;

/// What only the body's type can tell a trace.
template <class Body>
__device__ __forceinline__ void describe_job(crew_desk* desk, const queue_view& queue,
                                             [[maybe_unused]] const body_words<Body>* call) {
  trace_record* traced = desk->traced;
  if (this_lane() == 0) mark_start<Body>(traced);
  if constexpr (has_traced_amount<Body>) {
    trace_amounts<Body>(desk->run, queue, traced, this_lane(), warp_lanes);
    if (queue.counter.is_empty() && this_lane() == 0) traced->items = call->value().traced_amount();
  }
}

/// Each record has one item, so there is nothing to search for.
template <class Body>
__device__ __forceinline__ void drain_steps(const task_site& site, const queue_view& queue,
                                            const body_words<Body>* call, unsigned begin,
                                            unsigned length) {
  unsigned at = 0;
#pragma unroll 1
  do {
    const unsigned own = at + this_lane();
    if (own < length) {
      const body_words<Body> step = rarely(!queue.counter.is_empty())
                                        ? queue.record<Body>(site.run, begin + own).body
                                        : *call;
      call_body(step.value(), site, 0);
    }
    // Lanes that stay together reach the body's verbs together.
    if constexpr (takes_context<Body>) full_warp().sync();
    at += warp_lanes;
  } while (at < length);
}

template <class Body>
__device__ __forceinline__ void drain_loops(const task_site& site, const queue_view& queue,
                                            const body_words<Body>* call, unsigned first_record,
                                            unsigned begin, unsigned length) {
  record_window<Body> window(site.run, queue, begin, length);
  typename record_window<Body>::held_record held{};
  if (takes_context<Body> && first_record != no_record) {
    held = window.find_from(first_record);
  } else if (queue.counter.is_empty()) {
    held = {*call, begin, static_cast<int>(length), ~0U};
    // Its own calls may take its place.
    if constexpr (takes_context<Body>) full_warp().sync();
  } else {
    window.move_to(record_near<Body>(site.run, queue, begin));
  }
  drain_items<Body>(site, window, held, length, warp_lanes);
}

/// A `crew_drain`. `source` is a queue's pages, or with an empty `counter` a direct call's body.
/// With a `length` of 0, it describes the job in the desk's trace record.
///
/// `Tag::type` is the body; see `body_queue_type`.
template <class Tag>
__device__ __noinline__ void drain_in_crew(crew_desk* desk, const void* source, u64 counter,
                                           unsigned unit_shift, unsigned first_record,
                                           unsigned begin, unsigned length, unsigned turn,
                                           crew_signature /*unused*/) {
  using body = typename Tag::type;
  desk = in_shared(desk);
  const queue_view queue{in_global(static_cast<const unsigned*>(source)), {counter}, unit_shift};
  const auto* call = in_shared(static_cast<const body_words<body>*>(source));
  if (length == 0) return describe_job<body>(desk, queue, call);

  // Strict mode has no crew, so its code is left out.
  const task_site site{in_global(desk->run), {desk->engine, false}, task_place::crew, turn, desk};
  if constexpr (is_step_body<body>) {
    drain_steps(site, queue, call, begin, length);
  } else {
    drain_loops(site, queue, call, first_record, begin, length);
  }
}

/// For a whole warp.
__device__ __forceinline__ void call_drain(crew_drain drain, crew_desk& desk, const void* source,
                                           queue_counter counter, unsigned unit_shift,
                                           unsigned first_record, unsigned begin, unsigned length,
                                           unsigned turn) {
  uninitialised<crew_signature> signature;
  drain(&desk, source, counter.word, unit_shift, first_record, begin, length, turn,
        signature.value);
}

/// For a whole warp.
__device__ __forceinline__ void run_part_of(crew_desk& desk, const job& due, unsigned begin,
                                            unsigned length) {
  const auto* queue = static_cast<const job_queue*>(due.payload());
  call_drain(due.drain, desk, due.is_queue ? queue->pages : due.payload(),
             {due.is_queue ? queue->counter.word : 0}, due.is_queue ? queue->unit_shift : 0,
             no_record, begin, length, 0);
}

/// For a whole block: runs rows `first` up to `end` of a job of block tasks. With none, one warp
/// may call it, to describe the job in `traced`.
__device__ __forceinline__ void run_rows_of(crew_desk& desk, const job& due, unsigned first,
                                            unsigned end, trace_record* traced) {
  const auto* queue = static_cast<const job_queue*>(due.payload());
  const queue_view view{due.is_queue ? queue->pages : static_cast<const unsigned*>(due.payload()),
                        {due.is_queue ? queue->counter.word : 0},
                        0};
  call_handle_drain<crew_signature>(
      due.drain, &desk, desk.run, {desk.engine, false},
      {view, first, end - first, crew_slot_bytes, traced, desk.task_memory});
}

/// For each warp of each block that takes part in the desk's order. A row of block tasks has eight
/// slices, and goes to the block whose share has the first of them.
__device__ __forceinline__ void run_order(crew_desk& desk) {
  const crew_order& order = desk.order;
  const unsigned share = order.slices_per_warp;
  const unsigned block_first = order.first_slice + desk.rank * crew_warps * share;
  const unsigned block_end = min_of(block_first + crew_warps * share, order.end_slice);
  const unsigned own_first = block_first + threadIdx.x / warp_lanes * share;
  const unsigned own_end = min_of(own_first + share, block_end);
  unsigned job_start = 0;
#pragma unroll 1
  for (const job* due = order.first_job(); job_start < block_end; due = due->next()) {
    const unsigned job_end = job_start + static_cast<unsigned>(slices_of(due->items));
    if (rarely(due->kind == task_kind::handles)) {
      const auto row_at = [&](unsigned slice) {
        return (min_of(max_of(slice, job_start), job_end) - job_start + crew_warps - 1) /
               crew_warps;
      };
      if (row_at(block_first) < row_at(block_end)) {
        run_rows_of(desk, *due, row_at(block_first), row_at(block_end), nullptr);
        // The next job may lay its slots out in another way.
        if (job_end < block_end) __syncthreads();
      }
    } else if (max_of(own_first, job_start) < min_of(own_end, job_end)) {
      const unsigned begin = (max_of(own_first, job_start) - job_start) * warp_lanes;
      run_part_of(desk, *due, begin,
                  min_of((min_of(own_end, job_end) - job_start) * warp_lanes, due->items) - begin);
    }
    if (job_end < block_end && !warp_is_whole()) return;
    job_start = job_end;
  }
}

}  // namespace cdp::detail
