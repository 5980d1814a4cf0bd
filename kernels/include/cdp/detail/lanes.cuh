// Collectives over whichever lanes of a warp reached a verb together.
#pragma once

#include <cdp/detail/fault.hpp>

namespace cdp::detail {

constexpr unsigned warp_lanes = 32;
constexpr unsigned whole_warp = 0xffffffffU;

// From the special register, because a user's block may have any number of dimensions.
__device__ __forceinline__ unsigned this_lane() {
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

/// The position of set bit number `n`, counted from 0.
__device__ __forceinline__ unsigned nth_set_bit(unsigned bits, unsigned n) {
  unsigned position = 0;
#pragma unroll
  for (unsigned step = warp_lanes / 2; step != 0; step /= 2) {
    if (static_cast<unsigned>(__popc(bits & ((1U << (position + step)) - 1))) <= n) {
      position += step;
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
  /// to the member below it, and the links double in length at each step.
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

  /// A bit for each lane's `offset` that falls within a step of one item a lane. No two are equal.
  [[nodiscard]] __device__ unsigned starts_in_step(unsigned offset) const {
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

}  // namespace cdp::detail
