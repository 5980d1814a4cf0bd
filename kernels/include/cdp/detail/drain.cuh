// Running the items of a queue of bodies. Each warp takes an equal share of the items, however
// they fall across records.
//
// No shared memory: a grid launched from the device gets the smallest carve-out that holds one
// block, so 2 KiB of it would leave room for two blocks on a multiprocessor, not eight.
#pragma once

#include <cdp/detail/body.cuh>
#include <cdp/detail/lanes.cuh>
#include <cdp/detail/min_max.hpp>
#include <cdp/detail/pages.cuh>
#include <cdp/detail/shuffle.cuh>
#include <cdp/detail/trace_marks.cuh>

namespace cdp::detail {

constexpr unsigned wide_threads = 1U << tile_shift;

/// Offsets within one warp's share stay below this, so the hot loop is in 32 bits.
constexpr unsigned max_items_per_block = 1U << 30;

/// A queue that is being read.
struct queue_view {
  const unsigned* pages;
  u64 counter;
  unsigned unit_shift;  // From units to items.

  [[nodiscard]] __device__ unsigned records() const { return counter & slot_mask; }
  [[nodiscard]] __device__ u64 items() const { return first_item(counter); }
  [[nodiscard]] __device__ u64 first_item(u64 header) const {
    return header >> slot_bits << unit_shift;
  }

  template <class Body>
  [[nodiscard]] __device__ const body_record<Body>& record(run_state* run, unsigned slot) const {
    constexpr unsigned per_page = page_bytes / sizeof(body_record<Body>);
    const char* page = grain_address(run, pages[slot / per_page]);
    return reinterpret_cast<const body_record<Body>*>(page)[slot % per_page];
  }

  /// Past the last record, the counter stands in: it marks where the last record ends.
  template <class Body>
  [[nodiscard]] __device__ u64 first_item_of(run_state* run, unsigned slot) const {
    return first_item(slot < records() ? record<Body>(run, slot).header : counter);
  }
};

/// A record fewer than 32 before the one that holds `item`. The whole warp probes at once.
template <class Body>
__device__ __forceinline__ unsigned record_near(run_state* run, const queue_view& queue, u64 item) {
  constexpr int lane_bits = 5;
  unsigned first = 0;
#pragma unroll 1
  for (int shift = (31 - __clz(static_cast<int>(queue.records()))) / lane_bits * lane_bits;
       shift > 0; shift -= lane_bits) {
    const bool begun = queue.first_item_of<Body>(run, first + (this_lane() << shift)) <= item;
    first += (__popc(__ballot_sync(whole_warp, begun)) - 1) << shift;
  }
  return first;
}

/// A warp's view of 32 neighbouring records. Items are counted from `begin`, and below `length`.
template <class Body>
class record_window {
 public:
  /// Record `first` starts at or before `begin`, and should be near it.
  __device__ __forceinline__ record_window(run_state* run, const queue_view& queue, unsigned first,
                                           u64 begin, unsigned length)
      : run_(run),
        queue_(queue),
        begin_(begin),
        length_(length),
        first_(first),
        start_(load_start()) {}

  /// The record that holds one lane's item.
  struct held_record {
    body_words<Body> body;
    u64 item_at_begin;
    int end;              // Before the next record's start, if its last tile is not full.
    unsigned same_until;  // Steps that end by here find this same record, in every lane.
  };

  /// For the step of 32 items from `at`. Moves the window on until it covers them.
  __device__ __forceinline__ held_record find(unsigned at) {
    const lane_group warp{whole_warp};
    unsigned begun = __popc(__ballot_sync(whole_warp, start_ <= at));
    while (warp.from_last(start_) < min_of(at + warp_lanes, length_) - 1) {
      first_ += begun - 1;
      start_ = load_start();
      begun = __popc(__ballot_sync(whole_warp, start_ <= at));
    }
    const unsigned starts =
        warp.starts_in_step(start_ > at && start_ < length_ ? start_ - at : warp_lanes);
    const unsigned held = begun - 1 + count_through(starts, this_lane());
    const body_record<Body> record = queue_.record<Body>(run_, first_ + held);
    // Only in a tiled queue is this used for `end`, and there a step never reaches the last lane's
    // record.
    const unsigned next = warp.from_lane(start_, (held + 1) % warp_lanes);
    const auto missing = static_cast<int>(record.header & slot_mask);
    const auto length = static_cast<int>(length_);
    return {record.body, begin_ - queue_.first_item(record.header),
            missing == 0 ? length : min_of(length, static_cast<int>(next) - missing),
            starts == 0 ? next : 0};
  }

 private:
  [[nodiscard]] __device__ __forceinline__ unsigned load_start() const {
    constexpr u64 far_off = max_items_per_block + wide_threads;
    const u64 item = queue_.first_item_of<Body>(run_, first_ + this_lane());
    return item > begin_ ? static_cast<unsigned>(min_of(item - begin_, far_off)) : 0U;
  }

  run_state* run_;
  queue_view queue_;
  u64 begin_;
  unsigned length_;
  unsigned first_;
  unsigned start_;  // Of record `first_ + lane`.
};

/// A lane that a fault has ended would leave a hole in the window.
__device__ __forceinline__ bool warp_is_whole() {
  return __ballot_sync(whole_warp, 1) == whole_warp;
}

/// For a whole warp: runs 32 items at each multiple of `stride` below `length`, counted from item
/// `begin`. Steps that stay inside one record skip the look-up.
template <class Body>
__device__ __forceinline__ void drain_items(const task_site& site, const queue_view& queue,
                                            unsigned first, u64 begin, unsigned length,
                                            unsigned stride) {
  record_window<Body> window(site.run, queue, first, begin, length);
  typename record_window<Body>::held_record held{};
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
          __all_sync(whole_warp,
                     batch::fits(held.body.value(), held.item_at_begin + own, stride))) {
        batch::run(held.body.value(), held.item_at_begin + own, stride);
        at = last;
        continue;
      }
    }
    if (static_cast<int>(own) < held.end) held.body(site, held.item_at_begin + own);
    // Lanes that stay together reach the body's verbs together.
    if constexpr (takes_context<Body>) __syncwarp();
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
  unsigned last_turn;        // For the resident kernel,
  unsigned zero;             // as is this value that the compiler cannot know.
  run_mode mode;

  [[nodiscard]] __device__ task_site site() const { return {run, mode}; }
};

/// For a whole warp of a wide drain.
template <class Body>
__device__ __forceinline__ void drain_share(const drain_parameters& parameters) {
  const queue_view& queue = parameters.queue;
  // The warps of a block take turns through long records, which is kindest to DRAM. Among short
  // ones each warp takes a stretch of its own, so that it loads no record that it does not run.
  const bool interleaves = queue.unit_shift != 0;
  const unsigned stretch =
      interleaves ? warp_lanes : parameters.items_per_block / (wide_threads / warp_lanes);
  const unsigned offset = __shfl_sync(whole_warp, threadIdx.x / warp_lanes, 0) * stretch;
  const u64 begin = u64{parameters.order(blockIdx.x)} * parameters.items_per_block + offset;
  if (begin >= queue.items()) return;
  const u64 length = min_of(queue.items() - begin,
                            u64{interleaves ? parameters.items_per_block - offset : stretch});

  drain_items<Body>(parameters.site(), queue, record_near<Body>(parameters.run, queue, begin),
                    begin, static_cast<unsigned>(length), interleaves ? wide_threads : warp_lanes);
}

/// For every thread of a wide drain of copies or reductions.
template <class Body>
__device__ __forceinline__ void trace_amounts(const drain_parameters& parameters) {
  const queue_view& queue = parameters.queue;
  const u64 first = u64{blockIdx.x} * wide_threads;
  if (first >= queue.records()) return;
  u64 amount = 0;
#pragma unroll 1
  for (u64 slot = first + threadIdx.x; slot < queue.records();
       slot += u64{gridDim.x} * wide_threads) {
    amount += queue.record<Body>(parameters.run, slot).body.value().traced_amount();
  }
  const lane_group warp{whole_warp};
  amount = warp.inclusive_sum(amount);
  if (warp.is_last()) atomicAdd(&parameters.traced->items, amount);
}

/// `Tag::type` is the body; see `body_queue_type`.
template <class Tag>
__global__ void __launch_bounds__(wide_threads) drain_wide(const drain_parameters parameters) {
  using body = typename Tag::type;
  // By the whole block: a branch that parts a warp here would cost every body registers.
  if (parameters.traced != nullptr && blockIdx.x == 0) mark_start<body>(parameters.traced);
  drain_share<body>(parameters);
  if (parameters.traced != nullptr) {
    if constexpr (has_traced_amount<body>) trace_amounts<body>(parameters);
    // An atomic for each warp would slow a large copy.
    __syncthreads();
    if (threadIdx.x == 0) atomicMax(&parameters.traced->end, gpu_clock());
  }
}

}  // namespace cdp::detail
