// The count of a batch's threads that have ended, for a leader that waits for them.
#pragma once

#include <cdp/detail/base/lanes.cuh>
#include <cdp/detail/state/run_state.hpp>

namespace cdp::detail {

/// It releases what the caller has written or seen.
__device__ __forceinline__ void report_ended(run_state* run, unsigned threads) {
  add_release(&run->ended_threads[blockIdx.x % end_counters].count, threads);
}

/// For each thread, as it ends. It waits for no other.
__device__ __forceinline__ void report_arrived_lanes(run_state* run) {
  const lane_group group = lane_group::arrived().across_yields();
  group.sync();
  if (group.is_last()) report_ended(run, group.size());
}

/// For one whole warp, which then sees what those threads have written.
__device__ __forceinline__ unsigned count_ended(const run_state* run) {
  const lane_group warp = full_warp();
  const u64 own =
      this_lane() < end_counters ? load_acquire(&run->ended_threads[this_lane()].count) : 0;
  warp.sync();
  return warp.sum(static_cast<unsigned>(own));
}

/// For a block's first warp, while no child runs.
__device__ __forceinline__ void clear_ended(run_state* run) {
  if (threadIdx.x < end_counters) store_fresh(&run->ended_threads[threadIdx.x].count, 0);
}

}  // namespace cdp::detail
