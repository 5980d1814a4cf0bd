// Folding the values of a map, by one thread or by a warp.
#pragma once

#include <cdp/detail/workers/laid_loops.cuh>
#include <cdp/detail/workers/values.cuh>

namespace cdp::detail {

/// Calls `map` for a whole batch before it folds any value, so that their loads are in flight
/// together. Item `k * Stride` from `first` counts if it is below `left`, and the first must be.
template <unsigned Words, unsigned Stride, class T, class Map, class Op>
__device__ __forceinline__ unsigned fold_batch(T& total, bool starts, const Map& map, const Op& op,
                                               u64 first, unsigned left) {
  constexpr unsigned batch = sizeof(T) <= 4 ? Words : sizeof(T) <= 16 ? Words / 2 : 1;
  uninitialised<T> values[batch];
#pragma unroll
  for (unsigned k = 0; k < batch; ++k) {
    if (k == 0 || k * Stride < left) values[k].value = map(first + std::size_t{k} * Stride);
  }
  total = starts ? values[0].value : static_cast<T>(op(total, values[0].value));
#pragma unroll
  for (unsigned k = 1; k < batch; ++k) {
    if (k * Stride < left) total = op(total, values[k].value);
  }
  return batch * Stride;
}

/// Folds `map(base + i)` for `i` = `first`, `first + Stride`, ... below `count`; there must be one.
/// A `Long` one starts with larger batches, which need no test for each item.
template <class T, unsigned Stride, bool Long, class Map, class Op>
__device__ __forceinline__ T fold(const Map& map, const Op& op, u64 base, unsigned first,
                                  unsigned count) {
  constexpr unsigned long_batch = 16;
  constexpr unsigned short_batch = Long ? 4 : 8;
  uninitialised<T> total;
  unsigned at = first;
  if constexpr (Long) {
#pragma unroll 1
    while (at + (long_batch - 1) * Stride < count) {
      at += fold_batch<long_batch, Stride>(total.value, at == first, map, op, base + at, ~0U);
    }
  }
#pragma unroll 1
  while (at < count) {
    at += fold_batch<short_batch, Stride>(total.value, at == first, map, op, base + at, count - at);
  }
  return total.value;
}

/// For a whole warp, whose first `count` lanes have a `total`. Lane 0 gets the result.
template <class T, class Op>
__device__ __forceinline__ void fold_lanes(body_words<T>& total, const Op& op, unsigned count) {
  const unsigned lane = this_lane();
  // `op` has no known identity, so lanes without items stay out of it.
#pragma unroll
  for (unsigned reach = warp_lanes / 2; reach != 0; reach /= 2) {
    const body_words<T> other = shuffle_body(full_warp(), total, lane ^ reach);
    if (lane < reach && lane + reach < count) {
      total = body_words<T>::of(op(total.value(), other.value()));
    }
  }
}

/// For a whole warp, with `count` above 0. Every lane gets the result.
template <class T, bool Long = false, class Map, class Op>
__device__ __forceinline__ T fold_in_warp(const Map& map, const Op& op, u64 base, unsigned count) {
  const lane_group warp = full_warp();
  const unsigned lane = this_lane();
  body_words<T> total{};
  if (lane < count) {
    total = body_words<T>::of(fold<T, warp_lanes, Long>(map, op, base, lane, count));
  }
  fold_lanes(total, op, count);
  return shuffle_body(warp, total, 0).value();
}

/// One batch, whose stride is no constant: `first`, `first + stride`, ... below `end`.
template <class T, unsigned Batch, class Map, class Op>
__device__ __forceinline__ body_words<T> fold_strided(const Map& map, const Op& op, unsigned first,
                                                      unsigned stride, unsigned end) {
  const auto exists = [&](unsigned k) { return k == 0 || first + k * stride < end; };
  body_words<T> values[Batch] = {};
#pragma unroll
  for (unsigned k = 0; k < Batch; ++k) {
    if (exists(k)) values[k] = body_words<T>::of(map(std::size_t{first + k * stride}));
  }
  body_words<T> total = values[0];
#pragma unroll
  for (unsigned k = 1; k < Batch; ++k) {
    if (exists(k)) total = body_words<T>::of(op(total.value(), values[k].value()));
  }
  return total;
}

/// For a whole warp: folds `count` items of each lane's `map` onto its `result`. A call gets as
/// many neighbouring lanes as its length needs, and they take its items in turn.
template <class T, class Map, class Op>
__device__ __forceinline__ void fold_laid(body_words<T>& result, const Map& map, const Op& op,
                                          unsigned count) {
  // A map that holds more pointers has more loads of its own.
  constexpr unsigned batch = values_in<T>(sizeof(Map) <= 16 ? 8 : 4);
  // Each word of a lane's total is shuffled six times, so a wide one must stand for more items.
  constexpr unsigned rounds = batch < 4 ? 16 / batch : 1;
  const auto lanes_for = [](unsigned items) {
    return (items + rounds * batch - 1) / (rounds * batch);
  };
#pragma unroll 1
  for (laid_loops calls(lanes_for(count)); calls.has_more();) {
    const unsigned base = calls.base();
    const laid_item item = calls.next();
    const Map own_map = lent(map, item.owner()).value();
    const Op own_op = lent(op, item.owner()).value();
    const unsigned end = full_warp().from_lane(count, item.owner());
    const unsigned stride = lanes_for(end);
    body_words<T> total{};
    if (item.exists()) {
      unsigned first = item.number();
#pragma unroll 1
      do {
        const body_words<T> more = fold_strided<T, batch>(own_map, own_op, first, stride, end);
        total =
            first == item.number() ? more : body_words<T>::of(own_op(total.value(), more.value()));
        first += batch * stride;
      } while (rounds > 1 && first < end);
    }
    scan_runs(total, own_op, item.depth());
    body_words<T> part;
    if (calls.take_part(base, total, part)) {
      result = body_words<T>::of(op(result.value(), part.value()));
    }
  }
}

}  // namespace cdp::detail
