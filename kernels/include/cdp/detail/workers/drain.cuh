// Running the items of a queue of bodies. Each warp takes an equal share of the items, however
// they fall across records.
//
// No shared memory: a grid launched from the device gets the smallest carve-out that holds one
// block, so 2 KiB of it would leave room for two blocks on a multiprocessor, not eight.
#pragma once

#include <cdp/detail/base/shuffle.cuh>
#include <cdp/detail/queue/view.cuh>
#include <cdp/detail/report/trace_marks.cuh>
#include <cdp/detail/workers/body.cuh>

namespace cdp::detail {

constexpr unsigned wide_threads = 1U << tile_shift;

/// A lane that a fault has ended would leave a hole in the window.
__device__ __forceinline__ bool warp_is_whole() { return full_warp().ballot(true) == whole_warp; }

/// For a whole warp: runs 32 items at each multiple of `stride` below `length`. Slices that stay
/// inside the record that is `held` skip the look-up.
template <class Body>
__device__ __forceinline__ void drain_items(const task_site& site, record_window<Body> window,
                                            typename record_window<Body>::held_record held,
                                            unsigned length, unsigned stride) {
#pragma unroll 1
  for (unsigned at = 0; at < length; at += stride) {
    if (at + warp_lanes > held.same_until) {
      if (takes_context<Body> && !warp_is_whole()) return;
      held = window.find(at);
    }
    const unsigned own = at + this_lane();
    if constexpr (batch_of<Body>::items > 1) {
      using batch = batch_of<Body>;
      const unsigned last = at + (batch::items - 1) * stride;
      if (last + warp_lanes <= min_of(held.same_until, length) &&
          full_warp().all(batch::fits(held.body.value(), held.item_at_begin + own, stride))) {
        batch::run(held.body.value(), held.item_at_begin + own, stride);
        at = last;
        continue;
      }
    }
    if (static_cast<int>(own) < held.end) {
      call_body(held.body.value(), site, held.item_at_begin + own);
    }
    // Lanes that stay together reach the body's verbs together.
    if constexpr (takes_context<Body>) full_warp().sync();
  }
}

/// For every kernel that the scheduler gives a queue.
struct drain_parameters {
  run_state* run;
  queue_view queue;
  trace_record* traced;
  u64 first;      // For a queue of several launches: this one's first block, or its record.
  shuffle order;  // Of the blocks.
  unsigned items_per_block;  // For the wide kernel: a multiple of its threads.
  run_mode mode;
  bool is_awaited;  // By the leader; see scheduler/batch.cuh.

  /// For block tasks: the record, if it is the only one, and the grid is whole, in order and not
  /// traced. A short task would spend a third of its instructions on finding that out.
  const void* only_record = nullptr;

  unsigned board = 0;  // For trees: the cell of their `tree_board`.

  // For tasks that take a cdp::block.
  unsigned slot_bytes = 0;
  crew_drain drain = nullptr;

  [[nodiscard]] __device__ task_site site() const { return {run, mode}; }
};

/// For a whole warp of a wide drain.
template <class Body>
__device__ __forceinline__ void drain_share(const drain_parameters& parameters) {
  const queue_view& queue = parameters.queue;
  // The warps of a block take turns through long records, which is kindest to DRAM. Among short
  // ones each warp takes a range of its own, so that it loads no record that it does not run.
  const bool interleaves = queue.unit_shift != 0;
  const unsigned own_items =
      interleaves ? warp_lanes : parameters.items_per_block / (wide_threads / warp_lanes);
  const unsigned offset = full_warp().from_lane(threadIdx.x / warp_lanes, 0) * own_items;
  const u64 begin = u64{parameters.order(blockIdx.x)} * parameters.items_per_block + offset;
  if (begin >= queue.items()) return;
  const auto length = static_cast<unsigned>(min_of(
      queue.items() - begin, u64{interleaves ? parameters.items_per_block - offset : own_items}));

  record_window<Body> window(parameters.run, queue, begin, length);
  window.move_to(record_near<Body>(parameters.run, queue, begin));
  typename record_window<Body>::held_record none{};
  drain_items<Body>(parameters.site(), window, none, length,
                    interleaves ? wide_threads : warp_lanes);
}

/// For each of `threads` threads, in whole warps, that run a queue of copies or reductions.
template <class Body>
__device__ __forceinline__ void trace_amounts(run_state* run, const queue_view& queue,
                                              trace_record* traced, u64 thread, u64 threads) {
  if (thread - this_lane() >= queue.records()) return;
  u64 amount = 0;
#pragma unroll 1
  for (u64 slot = thread; slot < queue.records(); slot += threads) {
    amount += queue.record<Body>(run, slot).body.value().traced_amount();
  }
  const lane_group warp = full_warp();
  amount = warp.inclusive_sum(amount);
  if (warp.is_last()) atomicAdd(&traced->items, amount);
}

/// For one thread, to a leader that waits.
__device__ __forceinline__ void report_child_end(run_state* run, bool needs_scheduler = false) {
  add_release(&run->crew.reports.word, arrivals::one(needs_scheduler).word);
}

/// For a whole block, as it ends: tells a trace, and a leader that waits.
__device__ __forceinline__ void mark_block_end(const drain_parameters& parameters) {
  if (parameters.traced == nullptr && !parameters.is_awaited) return;
  // An atomic for each warp would slow a large copy.
  __syncthreads();
  if (threadIdx.x != 0) return;
  if (parameters.traced != nullptr) atomicMax(&parameters.traced->end, gpu_clock());
  if (parameters.is_awaited) report_child_end(parameters.run);
}

/// `Tag::type` is the body; see `body_queue_type`.
template <class Tag>
__global__ void __launch_bounds__(wide_threads) drain_wide(const drain_parameters parameters) {
  using body = typename Tag::type;
  // By the whole block: a branch that parts a warp here would cost every body registers.
  if (parameters.traced != nullptr && blockIdx.x == 0) mark_start<body>(parameters.traced);
  drain_share<body>(parameters);
  if (parameters.traced != nullptr) {
    if constexpr (has_traced_amount<body>) {
      trace_amounts<body>(parameters.run, parameters.queue, parameters.traced,
                          u64{blockIdx.x} * wide_threads + threadIdx.x,
                          u64{gridDim.x} * wide_threads);
    }
  }
  mark_block_end(parameters);
}

}  // namespace cdp::detail
