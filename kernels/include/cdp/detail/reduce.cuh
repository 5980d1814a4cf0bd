// The path of `reduce`. The calling thread folds a short one, and its warp a longer one. Any other
// is queued in tiles, a warp for each, and the warp that finishes last folds the tiles' results.
#pragma once

#include <cdp/detail/body_tasks.cuh>
#include <cdp/detail/checks.cuh>
#include <cdp/detail/heap.cuh>
#include <cdp/detail/min_max.hpp>

namespace cdp::detail {

constexpr unsigned thread_reduce_items = 32;
constexpr unsigned warp_reduce_items = 1024;

// Tiles grow with the count, so that one warp never has many results to fold.
constexpr u64 least_tile_items = 4096;
constexpr u64 most_tile_items = u64{1} << 30;
constexpr u64 usual_most_tiles = 8192;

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

/// For a whole warp, with `count` above 0. Every lane gets the result.
template <class T, bool Long = false, class Map, class Op>
__device__ __forceinline__ T fold_in_warp(const Map& map, const Op& op, u64 base, unsigned count) {
  const lane_group warp{whole_warp};
  const unsigned lane = this_lane();
  body_words<T> total{};
  if (lane < count) {
    total = body_words<T>::of(fold<T, warp_lanes, Long>(map, op, base, lane, count));
  }
  // `op` has no known identity, so lanes without items stay out of it.
#pragma unroll
  for (unsigned reach = warp_lanes / 2; reach != 0; reach /= 2) {
    const body_words<T> other = shuffle_body(warp, total, lane ^ reach);
    if (lane < reach && lane + reach < count) {
      total = body_words<T>::of(op(total.value(), other.value()));
    }
  }
  return shuffle_body(warp, total, 0).value();
}

template <class Map, class Op>
struct reduction {
  Map map;
  Op op;
};

/// A body with 32 items for each tile. All records of its queue have a multiple of 32, so a drain
/// gives each tile to one whole warp.
template <class T, class Map, class Op>
struct tiled_reduction {
  using traced_as = Map;

  reduction<Map, Op> work;
  T init;
  T* out;
  u64 count;
  unsigned tile_items;
  unsigned tiles;
  unsigned* finished;  // With several tiles: how many are done. Their results follow it.

  static constexpr unsigned result_words = body_words<T>::count;

  [[nodiscard]] __device__ u64 traced_amount() const { return count; }

  __device__ __forceinline__ void operator()(std::size_t item) const {
    const bool leads = item % warp_lanes == 0;
    if (count == 0) {
      if (leads) *out = init;
      return;
    }
    const u64 tile = item / warp_lanes;
    const u64 begin = tile * tile_items;
    T total = fold_in_warp<T, true>(work.map, work.op, begin,
                                    static_cast<unsigned>(min_of(count - begin, u64{tile_items})));
    if (tiles > 1) {
      unsigned before = 0;
      if (leads) {
        const body_words<T> words = body_words<T>::of(total);
        for (unsigned w = 0; w < result_words; ++w) {
          finished[1 + tile * result_words + w] = words.word[w];
        }
        // The last warp reads every result, so each must be published before it is counted.
        __threadfence();
        before = atomicAdd(finished, 1U);
      }
      if (__shfl_sync(whole_warp, before, 0) != tiles - 1) return;
      __threadfence();
      total = fold_in_warp<T, true>(read_result{finished + 1}, work.op, 0, tiles);
    }
    if (leads) *out = work.op(init, total);
  }

  struct read_result {
    const unsigned* results;
    __device__ __forceinline__ T operator()(std::size_t tile) const {
      body_words<T> words;
      for (unsigned w = 0; w < result_words; ++w) {
        words.word[w] = load_fresh(results + tile * result_words + w);
      }
      return words.value();
    }
  };
};

template <class T, class Map, class Op>
__device__ __forceinline__ void enqueue_reduction(const task_site& site, u64 count,
                                                  const reduction<Map, Op>& work, const T& init,
                                                  T* out, const origin& from) {
  problem found = check_captures(site, work.map);
  if (found.what == cause::none) found = check_captures(site, work.op);
  if (count >= max_items) found = {cause::too_many_items, count};
  if (refused(site, from, found)) return;
  using body = tiled_reduction<T, Map, Op>;
  // A power of two, which spares a division.
  const u64 wanted = min_of(max_of(count / usual_most_tiles, least_tile_items), most_tile_items);
  const int shift = 64 - __clzll(static_cast<long long>(wanted - 1));
  const auto tiles = static_cast<unsigned>(count == 0 ? 1 : ((count - 1) >> shift) + 1);

  unsigned* finished = nullptr;
  if (tiles > 1) {
    finished = take_memory<unsigned, true>(site, 1 + u64{tiles} * body::result_words, from);
    if (finished == nullptr) return;
    *finished = 0;
  }
  queue_type type = body_queue_type<body>(from, false);
  type.heavy_items = true;
  enqueue_mixed(site, type, u64{tiles} * warp_lanes,
                body{work, init, out, count, 1U << shift, tiles, finished});
}

template <class T, class Map, class Op>
__device__ __forceinline__ void fork_reduction(const task_site& site, u64 count,
                                               const reduction<Map, Op>& work, const T& init,
                                               T* out, const origin& from) {
#if defined(__CUDA_ARCH__)
  static_assert(std::is_trivially_copyable_v<reduction<Map, Op>> && sizeof(work) <= max_body_bytes,
                "cdpkit: reduce's map and op must be trivially copyable, capture no cdp::context, "
                "and hold at most 256 bytes together; pass the rest by pointer or with_input.");
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= max_body_bytes,
                "cdpkit: reduce's result must be trivially copyable and at most 256 bytes; reduce "
                "each part of a larger one by a call of its own.");
  static_assert(callable_with<Map, std::size_t> && callable_with<Op, const T&, const T&>,
                "cdpkit: reduce's map must be callable on a const object as map(i), and its op as "
                "op(a, b); to give map a run's input, capture its address.");
  static_assert(!callable_with<Map, std::size_t> ||
                    !std::is_void_v<typename callable<void, Map, std::size_t>::result>,
                "cdpkit: reduce's map must return the item's value; for a loop with no result, use "
                "spawn.");
#endif
  const bool runs =
      !refused(site, from, check_pointer(out, destination_operand, pointer_use::written));
  const bool at_once = runs && !site.mode.strict;
  const bool is_whole = __activemask() == whole_warp;
  const bool in_thread = at_once && count <= thread_reduce_items;
  const bool in_warp = at_once && is_whole && !in_thread && count <= warp_reduce_items;

  if (is_whole) {
    const lane_group warp{whole_warp};
    // Any lane may run an item, and must see what the calling lane wrote before.
    __syncwarp();
#pragma unroll 1
    for (unsigned owners = __ballot_sync(whole_warp, in_warp); owners != 0; owners &= owners - 1) {
      const unsigned owner = __ffs(static_cast<int>(owners)) - 1;
      const auto lent = shuffle_body(warp, body_words<reduction<Map, Op>>::of(work), owner).value();
      const T total = fold_in_warp<T>(lent.map, lent.op, 0,
                                      warp.from_lane(static_cast<unsigned>(count), owner));
      if (this_lane() == owner) *out = work.op(init, total);
    }
  }
  if (in_thread) {
    *out = count == 0
               ? init
               : static_cast<T>(work.op(init, fold<T, 1, false>(work.map, work.op, 0, 0,
                                                                static_cast<unsigned>(count))));
  }
  if (is_whole) __syncwarp();
  if (runs && !in_thread && !in_warp) enqueue_reduction(site, count, work, init, out, from);
}

}  // namespace cdp::detail
