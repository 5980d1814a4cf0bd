// As much of CUDA's cooperative groups as `cdp::copy_now` is tested with, for blocks of one dimension.
#pragma once

namespace cooperative_groups {

struct thread_block {
  static void sync() { __syncthreads(); }
  static unsigned size() { return blockDim.x; }
  static unsigned thread_rank() { return threadIdx.x; }
};

struct lanes : cdp::detail::lane_group {
  [[nodiscard]] unsigned thread_rank() const { return rank(); }
  [[nodiscard]] unsigned meta_group_rank() const { return threadIdx.x / size(); }
};

inline thread_block this_thread_block() { return {}; }
inline lanes this_thread() { return {{1U << sim::here().lane}}; }
inline lanes coalesced_threads() { return {{__activemask()}}; }

template <unsigned Size>
lanes tiled_partition(thread_block /*block*/) {
  return {{~0U >> (32 - Size) << sim::here().lane / Size * Size}};
}

}  // namespace cooperative_groups
