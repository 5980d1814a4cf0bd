// A queued `reduce`: a warp for each tile, and the warp that finishes last folds the tiles'
// results.
#pragma once

#include <cdp/detail/workers/child.cuh>
#include <cdp/detail/workers/fold.cuh>

namespace cdp::detail {

template <class Map, class Op>
struct reduction {
  Map map;
  Op op;
};

/// A map over the results of tiles, which other blocks have written.
template <class T>
struct read_result {
  const unsigned* results;

  __device__ __forceinline__ T operator()(std::size_t tile) const {
    body_words<T> words;
    for (unsigned w = 0; w < body_words<T>::count; ++w) {
      words.word[w] = load_fresh(results + tile * body_words<T>::count + w);
    }
    return words.value();
  }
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
  unsigned tiles;
  std::uint16_t size_shift;
  bool is_direct;      // The leader then runs one more tile, after all others, to fold them.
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
    uninitialised<T> total;
    if (tile != tiles) {
      const u64 begin = tile << size_shift;
      total.value =
          fold_in_warp<T, true>(work.map, work.op, begin,
                                static_cast<unsigned>(min_of(count - begin, u64{1} << size_shift)));
      if (tiles > 1 && !publish(tile, total.value, leads)) return;
    }
    if (tiles > 1) {
      total.value = fold_in_warp<T, true>(read_result<T>{finished + 1}, work.op, 0, tiles);
    }
    if (leads) *out = work.op(init, total.value);
  }

  /// Whether this warp is to fold the results.
  [[nodiscard]] __device__ __forceinline__ bool publish(u64 tile, const T& total,
                                                        bool leads) const {
    if (leads) {
      const body_words<T> words = body_words<T>::of(total);
      for (unsigned w = 0; w < result_words; ++w) {
        finished[1 + tile * result_words + w] = words.word[w];
      }
    }
    if (is_direct) return false;
    unsigned before = 0;
    if (leads) {
      // The last warp reads every result, so each must be published before it is counted.
      fence_release();
      before = atomicAdd(finished, 1U);
    }
    if (full_warp().from_lane(before, 0) != tiles - 1) return false;
    // Lane 0 has seen the count, and a shuffle does not pass on what that promises.
    fence_gpu();
    full_warp().sync();
    return true;
  }
};

/// Each item is a whole loop, so a drain balances them more finely than any others.
using reduction_kind = tiled_kind<traced_kind::reduction, 1>;

}  // namespace cdp::detail
