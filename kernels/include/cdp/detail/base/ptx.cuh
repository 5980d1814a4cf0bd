// All that needs PTX, or depends on how the device compiler treats memory. The simulator has its
// own version of this file.
#pragma once

#include <cdp/detail/base/integers.hpp>

// By the macro, not by the device: code built for sm_80 also runs on later GPUs.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define CDP_DETAIL_HAS_CLUSTERS 1
#define CDP_DETAIL_CLUSTER_OF(blocks) __cluster_dims__(blocks, 1, 1)
#else
#define CDP_DETAIL_HAS_CLUSTERS 0
#define CDP_DETAIL_CLUSTER_OF(blocks)
#endif

namespace cdp::detail {

constexpr bool has_clusters = CDP_DETAIL_HAS_CLUSTERS != 0;

/// With -G, padding holds whatever was on the stack.
#if defined(__CUDACC_DEBUG__)
constexpr bool has_clean_padding = false;
#else
constexpr bool has_clean_padding = true;
#endif

// From the special register, because a user's block may have any number of dimensions.
__device__ __forceinline__ unsigned this_lane() {
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

/// In nanoseconds, and the same on every multiprocessor.
__device__ __forceinline__ u64 gpu_clock() {
  u64 now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

/// For the threads of a cluster, or of a block before sm_90. Also makes every thread's earlier
/// writes visible to all the others.
__device__ __forceinline__ void cluster_barrier() {
#if CDP_DETAIL_HAS_CLUSTERS
  asm volatile("barrier.cluster.arrive.release;\n\tbarrier.cluster.wait.acquire;" ::: "memory");
#else
  __syncthreads();
#endif
}

/// It releases barriers, but publishes nothing.
[[noreturn]] __device__ __forceinline__ void end_thread() {
  asm volatile("exit;");
  __builtin_unreachable();
}

// For words that other blocks read or write during the same wave.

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

template <class T>
__device__ __forceinline__ void store_fresh(T* address, std::common_type_t<T> value) {
  *static_cast<volatile T*>(address) = value;
}

/// For a word of which only the bytes from `begin` up to `end` are used. Others may write the rest
/// meanwhile.
template <class T>
__device__ __forceinline__ T load_partly_used(const void* address, const char* /*begin*/,
                                              const char* /*end*/) {
  return *static_cast<const T*>(address);
}

/// An atomic add with no result, which the compiler does not try to merge across the warp.
__device__ __forceinline__ void add_without_result(u64* total, u64 amount) {
  asm volatile("red.add.u64 [%0], %1;" : : "l"(total), "l"(amount));
}

__device__ __forceinline__ void compiler_barrier() { asm volatile("" ::: "memory"); }

/// Makes the compiler keep the address, and not all that it is computed from.
template <class T>
__device__ __forceinline__ void keep_in_register(T*& address) {
  asm volatile("" : "+l"(address));
}

/// Hides where a pointer came from. If that is a kernel's parameter, the compiler says which memory
/// it points to without looking, and may be wrong.
__device__ __forceinline__ const void* of_unknown_origin(const void* pointer) {
  asm("" : "+l"(pointer));
  return pointer;
}

/// `word` as a pointer of unknown origin.
__device__ __forceinline__ const void* as_address(u64 word) {
  const void* pointer = nullptr;
  asm("mov.u64 %0, %1;" : "=l"(pointer) : "l"(word));
  return pointer;
}

/// Two neighbouring integers can spell an address in the shared window, so only the part counts
/// that this block has, after what CUDA reserves.
__device__ __forceinline__ bool is_in_own_shared(const void* pointer) {
  if (__isShared(pointer) == 0) return false;
  constexpr unsigned reserved_bytes = 1024;
  unsigned bytes = 0;
  asm("mov.u32 %0, %%total_smem_size;" : "=r"(bytes));
  return bytes != 0 && __cvta_generic_to_shared(pointer) <= bytes + reserved_bytes;
}

/// Where kernels' parameters start in the constant bank, given a first one that is
/// `__grid_constant__`.
__device__ __forceinline__ u64 parameters_start(const void* first) {
  return reinterpret_cast<u64>(of_unknown_origin(first));
}

}  // namespace cdp::detail

#undef CDP_DETAIL_HAS_CLUSTERS
