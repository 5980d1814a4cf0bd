#pragma once

#include <algorithm>
#include <cdp/memory.hpp>

namespace bench {

/// An overflow loses children or hangs, so the pool must hold them all at once. CUDA may grant
/// less than it is asked for, without an error.
inline bool size_pool_for(std::size_t children) {
  constexpr std::size_t default_pool = 2048;
  const std::size_t slots = std::max(default_pool, children + children / 4 + default_pool / 2);
  cdp::check(cudaDeviceSynchronize());
  cdp::check(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, slots));
  std::size_t granted = 0;
  cdp::check(cudaDeviceGetLimit(&granted, cudaLimitDevRuntimePendingLaunchCount));
  return granted >= slots;
}

}  // namespace bench
