// Running the items of a queue of bodies. Each block takes an equal range of items, however they
// fall across records.
#pragma once

#include <cdp/detail/body.cuh>
#include <cdp/detail/pages.cuh>

namespace cdp::detail {

constexpr unsigned wide_threads = 256;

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

  template <class Record>
  [[nodiscard]] __device__ const Record& record(run_state* run, unsigned slot) const {
    constexpr unsigned per_page = page_bytes / sizeof(Record);
    return reinterpret_cast<const Record*>(page_address(run, pages[slot / per_page]))[slot % per_page];
  }

  /// Past the last record, the counter stands in: it marks where the last record ends.
  template <class Body>
  [[nodiscard]] __device__ u64 header(run_state* run, unsigned slot) const {
    return slot < records() ? record<body_record<Body>>(run, slot).header : counter;
  }
};

/// A record at most `threads` before the one that holds `item`. The whole block probes at once.
template <class Body>
__device__ __forceinline__ unsigned record_near(run_state* run, const queue_view& queue, u64 item,
                                                unsigned threads) {
  unsigned first = 0;
  for (unsigned span = queue.records(); span > threads;) {
    span = (span + threads - 1) / threads;
    const u64 header = queue.header<Body>(run, first + threadIdx.x * span);
    first += (__syncthreads_count(queue.first_item(header) <= item) - 1) * span;
  }
  return first;
}

/// The last of `count` sorted headers that starts at or before `unit`.
__device__ __forceinline__ unsigned header_holding(const u64* headers, unsigned count, u64 unit) {
  const u64 key = unit << slot_bits | slot_mask;
  unsigned found = 0;
#pragma unroll 1
  while (count > 1) {
    const unsigned half = count / 2;
    if (headers[found + half] <= key) found += half;
    count -= half;
  }
  return found;
}

/// Runs `length` items from `begin` on, with all `threads` of the block, a window of records at a
/// time. `headers` is shared memory for `threads + 1` of them.
template <class Body>
__device__ __forceinline__ void drain_items(const task_site& site, const queue_view& queue,
                                            u64 begin, unsigned length, u64* headers,
                                            unsigned threads) {
  run_state* run = site.run;
  for (unsigned first = record_near<Body>(run, queue, begin, threads);; first += threads) {
    const u64 closing = queue.header<Body>(run, first + threads);
    headers[threadIdx.x] = queue.header<Body>(run, first + threadIdx.x);
    if (threadIdx.x == 0) headers[threads] = closing;
    __syncthreads();

    // Offsets from `begin` keep the hot loop in 32 bits.
    const auto offset_of = [&](u64 item, unsigned most) {
      return item > begin ? static_cast<unsigned>(min(item - begin, u64{most})) : 0U;
    };
    const unsigned in_window = offset_of(queue.first_item(closing), length);

    body_words<Body> body{};
    u64 item_at_begin = 0;
    unsigned record_end = 0;
    unsigned next_record = 0;
#pragma unroll 1
    for (unsigned at = threadIdx.x; at - threadIdx.x < in_window; at += threads) {
      if (at >= next_record && at < in_window) {
        const unsigned held = header_holding(headers, min(threads, queue.records() - first),
                                             (begin + at) >> queue.unit_shift);
        body = queue.record<body_record<Body>>(run, first + held).body;
        const u64 next_item = queue.first_item(headers[held + 1]);
        item_at_begin = begin - queue.first_item(headers[held]);
        record_end = offset_of(next_item - (headers[held] & slot_mask), in_window);
        next_record = offset_of(next_item, in_window);
      }
      if (at < record_end) body(site, item_at_begin + at);
      __syncwarp();  // Lanes that stay together reach the body's verbs together.
    }

    if (in_window == length) return;
    begin += in_window;
    length -= in_window;
    // A thread that a fault has ended cannot fill its place in the next window.
    if (static_cast<unsigned>(__syncthreads_count(1)) != threads) return;
  }
}

struct drain_parameters {
  run_state* run;
  queue_view queue;
  unsigned items_per_block;  // For the wide kernel.
};

/// `Tag::type` is the body; see `body_queue_type`.
template <class Tag>
__global__ void __launch_bounds__(wide_threads) drain_wide(const drain_parameters parameters) {
  __shared__ u64 headers[wide_threads + 1];
  const u64 begin = u64{blockIdx.x} * parameters.items_per_block;
  const u64 length = min(parameters.queue.items() - begin, u64{parameters.items_per_block});
  drain_items<typename Tag::type>({parameters.run}, parameters.queue, begin,
                                  static_cast<unsigned>(length), headers, wide_threads);
}

}  // namespace cdp::detail
