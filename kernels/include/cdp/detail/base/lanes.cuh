// Collectives over whichever lanes of a warp reached a verb together.
#pragma once

#include <cdp/detail/base/ptx.cuh>

namespace cdp::detail {

constexpr unsigned warp_lanes = 32;
constexpr unsigned whole_warp = 0xffffffffU;

/// A warp that runs alone waits for its instructions at each jump, so rare code goes out of its
/// way.
__device__ __forceinline__ bool rarely(bool condition) {
  return __builtin_expect(static_cast<long>(condition), 0) != 0;
}

/// The position of set bit number `n`, counted from 0.
__device__ __forceinline__ unsigned nth_set_bit(unsigned bits, unsigned n) {
  unsigned position = 0;
#pragma unroll
  for (unsigned half = warp_lanes / 2; half != 0; half /= 2) {
    if (static_cast<unsigned>(__popc(bits & ((1U << (position + half)) - 1))) <= n) {
      position += half;
    }
  }
  return position;
}

/// How many of bits 0 to `position` are set.
__device__ __forceinline__ unsigned count_through(unsigned bits, unsigned position) {
  return __popc(bits << (warp_lanes - 1 - position));
}

/// Every lane in `mask` must make the same calls.
struct lane_group {
  unsigned mask;

  /// The lanes that are at this instruction together.
  __device__ __forceinline__ static lane_group arrived() { return {__activemask()}; }

  /// Those of them that have this lane's `key`.
  __device__ __forceinline__ static lane_group arrived_with(unsigned key) {
    return arrived().matching(key);
  }

  /// Those of the group that have this lane's `key`.
  template <class Key>
  [[nodiscard]] __device__ __forceinline__ lane_group matching(Key key) const {
    return {__match_any_sync(mask, key)};
  }

  /// Also makes each member's earlier writes visible to the others.
  __device__ __forceinline__ void sync() const { __syncwarp(mask); }

  [[nodiscard]] __device__ __forceinline__ unsigned ballot(bool vote) const {
    return __ballot_sync(mask, vote ? 1 : 0);
  }
  [[nodiscard]] __device__ __forceinline__ bool all(bool vote) const {
    return __all_sync(mask, vote ? 1 : 0) != 0;
  }

  [[nodiscard]] __device__ unsigned size() const { return __popc(mask); }
  [[nodiscard]] __device__ unsigned rank() const { return __popc(lanes_below()); }
  [[nodiscard]] __device__ bool is_last() const { return this_lane() == last_lane(); }

  /// The same group, for use in or after a branch that parts its lanes. Once a warp has yielded, as
  /// it may in any loop, it holds several groups, and two of them can leave a branch together.
  /// ptxas allows for that only if it cannot see that the mask came from `__activemask()`;
  /// otherwise it gives both groups one's mask, or merges their atomics as if they were equal.
  [[nodiscard]] __device__ lane_group across_yields() const { return {mask | 1U << this_lane()}; }

  template <class T>
  [[nodiscard]] __device__ T from_lane(T value, unsigned lane) const {
    return __shfl_sync(mask, value, static_cast<int>(lane));
  }

  /// For a whole warp. A lane with none so far below it keeps its own.
  [[nodiscard]] __device__ unsigned from_below(unsigned value, unsigned distance) const {
    return __shfl_up_sync(mask, value, distance);
  }

  template <class T>
  [[nodiscard]] __device__ T from_last(T value) const {
    return from_lane(value, last_lane());
  }

  /// Calls `work` on the last lane alone, and gives every lane its result.
  template <class T, class Work>
  [[nodiscard]] __device__ __forceinline__ T ask_last(const Work& work) const {
    const lane_group same = across_yields();
    T result{};
    if (same.is_last()) result = work();
    return same.from_last(result);
  }

  /// The sum over this lane and those below it. Members need not be neighbours, so each lane links
  /// to the member below it, and the links double in length in each round.
  template <class T>
  [[nodiscard]] __device__ T inclusive_sum(T value) const {
    const unsigned position = rank();
    unsigned link = position == 0 ? this_lane() : highest(lanes_below());
#pragma unroll
    for (unsigned reach = 1; reach < warp_lanes; reach *= 2) {
      const T earlier = from_lane(value, link);
      link = from_lane(link, link);
      if (position >= reach) value += earlier;
    }
    return value;
  }

  [[nodiscard]] __device__ unsigned sum(unsigned value) const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return __reduce_add_sync(mask, value);
#else
    return from_last(inclusive_sum(value));
#endif
  }

  /// A bit for each lane's `offset` that falls within a slice of one item a lane. No two are equal.
  [[nodiscard]] __device__ unsigned starts_in_slice(unsigned offset) const {
    const unsigned bit = offset < size() ? 1U << offset : 0U;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return __reduce_or_sync(mask, bit);
#else
    return from_last(inclusive_sum(bit));
#endif
  }

 private:
  __device__ static unsigned highest(unsigned bits) { return 31 - __clz(static_cast<int>(bits)); }
  [[nodiscard]] __device__ unsigned last_lane() const { return highest(mask); }
  [[nodiscard]] __device__ unsigned lanes_below() const { return mask & ((1U << this_lane()) - 1); }
};

__device__ __forceinline__ lane_group full_warp() {
  // Not a constant temporary; see "What a change must keep" in CONTRIBUTING.md.
  lane_group warp;
  warp.mask = whole_warp;
  return warp;
}

}  // namespace cdp::detail
