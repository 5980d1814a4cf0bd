// The count of copies and fills that ran in their calling warps, which no queue holds.
#pragma once

#include <cdp/detail/base/lanes.cuh>
#include <cdp/detail/state/run_state.hpp>

namespace cdp::detail {

static_assert(copy_counters == warp_lanes);

__device__ __forceinline__ void count_warp_copies(run_state* run, u64 copies) {
  atomicAdd(&run->warp_copies[blockIdx.x % copy_counters].count, copies);
}

/// For each lane of a warp: its part of the count, between waves.
__device__ __forceinline__ u64& warp_copies_part(run_state* run) {
  return run->warp_copies[this_lane()].count;
}

}  // namespace cdp::detail
