// Running the items of a queue of bodies. Each warp takes an equal share of the items, however
// they fall across records.
//
// No shared memory: a grid launched from the device gets the smallest carve-out that holds one
// block, so 2 KiB of it would leave room for two blocks on a multiprocessor, not eight.
#pragma once

#include <cdp/detail/body.cuh>
#include <cdp/detail/lanes.cuh>
#include <cdp/detail/pages.cuh>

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
    const char* page = page_address(run, pages[slot / per_page]);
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

/// For a whole warp: runs 32 items at each multiple of `stride` below `length`, counted from item
/// `begin`. Record `first` starts at or before `begin`, and should be near it.
///
/// Lane l holds the start of record `first + l`. That window moves on whenever a step reaches
/// past it, and steps that stay inside one record skip the look-up.
template <class Body>
__device__ __forceinline__ void drain_items(const task_site& site, const queue_view& queue,
                                            unsigned first, u64 begin, unsigned length,
                                            unsigned stride) {
  const lane_group warp{whole_warp};
  const unsigned lane = this_lane();
  const auto load_start = [&] {
    const u64 item = queue.first_item_of<Body>(site.run, first + lane);
    constexpr u64 far = max_items_per_block + wide_threads;
    return item > begin ? static_cast<unsigned>(min(item - begin, far)) : 0U;
  };

  unsigned start = load_start();
  body_words<Body> body{};
  u64 item_at_begin = 0;
  int end = 0;
  unsigned same_until = 0;
#pragma unroll 1
  for (unsigned at = 0; at < length; at += stride) {
    if (at + warp_lanes > same_until) {
      // A lane that a fault has ended leaves a hole in the window.
      if (takes_context<Body> && __ballot_sync(whole_warp, true) != whole_warp) return;
      unsigned begun = __popc(__ballot_sync(whole_warp, start <= at));
      while (warp.from_last(start) < min(at + warp_lanes, length) - 1) {
        first += begun - 1;
        start = load_start();
        begun = __popc(__ballot_sync(whole_warp, start <= at));
      }
      const unsigned starts =
          warp.starts_in_step(start > at && start < length ? start - at : warp_lanes);
      const unsigned held = begun - 1 + count_through(starts, lane);
      const body_record<Body> record = queue.record<Body>(site.run, first + held);
      const unsigned next = warp.from_lane(start, (held + 1) % warp_lanes);
      const auto missing = static_cast<int>(record.header & slot_mask);
      body = record.body;
      item_at_begin = begin - queue.first_item(record.header);
      end = missing == 0 ? static_cast<int>(length)
                         : min(static_cast<int>(length), static_cast<int>(next) - missing);
      same_until = starts == 0 ? next : 0;
    }
    if (static_cast<int>(at + lane) < end) body(site, item_at_begin + (at + lane));
    // Lanes that stay together reach the body's verbs together.
    if constexpr (takes_context<Body>) __syncwarp();
  }
}

struct drain_parameters {
  run_state* run;
  queue_view queue;
  unsigned items_per_block;  // For the wide kernel: a multiple of its threads.
  unsigned zero;             // For the resident kernel: a value that the compiler cannot know.
};

/// `Tag::type` is the body; see `body_queue_type`.
template <class Tag>
__global__ void __launch_bounds__(wide_threads) drain_wide(const drain_parameters parameters) {
  const queue_view& queue = parameters.queue;
  // The warps of a block take turns through long records, which is kindest to DRAM. Among short
  // ones each warp takes a stretch of its own, so that it loads no record that it does not run.
  const bool interleaves = queue.unit_shift != 0;
  const unsigned stretch =
      interleaves ? warp_lanes : parameters.items_per_block / (wide_threads / warp_lanes);
  const unsigned offset = __shfl_sync(whole_warp, threadIdx.x / warp_lanes, 0) * stretch;
  const u64 begin = u64{blockIdx.x} * parameters.items_per_block + offset;
  if (begin >= queue.items()) return;
  const u64 length =
      min(queue.items() - begin, u64{interleaves ? parameters.items_per_block - offset : stretch});

  using body = typename Tag::type;
  drain_items<body>({parameters.run}, queue, record_near<body>(parameters.run, queue, begin), begin,
                    static_cast<unsigned>(length), interleaves ? wide_threads : warp_lanes);
}

}  // namespace cdp::detail
