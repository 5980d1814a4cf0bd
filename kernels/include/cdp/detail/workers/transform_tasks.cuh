// `transform`: each thread maps a batch of items before it stores any.
#pragma once

#include <cdp/detail/workers/child.cuh>
#include <cdp/detail/workers/laid_loops.cuh>
#include <cdp/detail/workers/values.cuh>

namespace cdp::detail {

template <class Map, class Out>
struct transformation {
  using traced_as = Map;
  using value = element_or<Out, typename mapped_by<Map>::type>;
  Map map;
  Out out;

  __device__ __forceinline__ void operator()(std::size_t item) const {
    put<Out, value>(out, item, map(item));
  }

  /// Of `Batch` items, `Stride` apart from `first`, those below `end`. An item before the first
  /// has wrapped round, and so is not.
  template <unsigned Batch, unsigned Stride>
  __device__ __forceinline__ void run_batch(u64 first, u64 end) const {
    const u64 last = first + u64{Batch - 1} * Stride;
    if (rarely(last >= end || last < first)) {
      constexpr unsigned part = Batch % 4 == 0 ? 4 : 1;
#pragma unroll 1
      for (unsigned k = 0; k < Batch; k += part) {
        run_items<part, Stride, true>(first + std::size_t{k} * Stride, end);
      }
    } else {
      run_items<Batch, Stride, false>(first, end);
    }
  }

  /// With a test for each item, ptxas keeps only a few loads in flight.
  template <unsigned Batch, unsigned Stride, bool Tests>
  __device__ __forceinline__ void run_items(u64 start, u64 end) const {
    const u64 first = opaque(start);
    body_words<value> values[Batch] = {};
#pragma unroll
    for (std::size_t k = 0; k < Batch; ++k) {
      const u64 item = first + k * Stride;
      if (!Tests || item < end) values[k] = body_words<value>::of(map(item));
    }
#pragma unroll
    for (std::size_t k = 0; k < Batch; ++k) {
      const u64 item = first + k * Stride;
      if (!Tests || item < end) put(out, item, values[k].value());
    }
  }

  /// For a whole warp: runs `count` items of each lane's call.
  __device__ __forceinline__ void run_laid(unsigned count) const {
    constexpr unsigned batch = values_in<value>(sizeof(transformation) <= 64 ? 6 : 2);
#pragma unroll 1
    for (laid_loops calls(count, lead_of(out)); calls.has_more();) {
      laid_item items[batch];
      body_words<value> values[batch];
      map_next(values, map, items, calls);
#pragma unroll
      for (unsigned k = 0; k < batch; ++k) {
        const Out own = lent(out, items[k].owner()).value();
        if (items[k].exists()) put(own, items[k].number(), values[k].value());
      }
    }
  }
};

/// A body whose item is one lane's part of a tile.
template <class Work>
struct tiled_transform {
  using traced_as = Work;
  static constexpr unsigned batch = values_in<typename Work::value>(8);

  Work work;
  u64 count;

  [[nodiscard]] __device__ u64 traced_amount() const { return count; }

  [[nodiscard]] __device__ u64 items() const {
    return ((count + lead_of(work.out) - 1) / (u64{batch} * warp_lanes) + 1) * warp_lanes;
  }

  __device__ __forceinline__ void operator()(std::size_t item) const {
    const u64 lane = item % warp_lanes;
    work.template run_batch<batch, warp_lanes>((item - lane) * batch + lane - lead_of(work.out),
                                               count);
  }
};

/// A few tiles for each warp pay for the search for its first record.
using transform_kind = tiled_kind<traced_kind::transform, 4>;

}  // namespace cdp::detail
