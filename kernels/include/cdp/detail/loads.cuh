// Reading words that other blocks write during the same wave.
#pragma once

namespace cdp::detail {

/// The latest value, from L2.
template <class T>
__device__ T load_fresh(const T* address) {
  return *static_cast<const volatile T*>(address);
}

/// Through the L1 cache, so it may be stale. For words that change only from zero. It is formally a
/// data race, and faster than a relaxed load; see docs/architecture.md.
template <class T>
__device__ __forceinline__ T load_cached(const T* address) {
#if defined(__CUDA_ARCH__)
  return __ldca(address);
#else
  return *address;
#endif
}

}  // namespace cdp::detail
