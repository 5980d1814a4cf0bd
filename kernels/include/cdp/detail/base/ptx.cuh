// All that needs PTX, or depends on how the device compiler treats memory. The simulator has its
// own version of this file.
#pragma once

#include <cdp/detail/base/integers.hpp>

namespace cdp::detail {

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

/// The multiprocessor's cycles. It wraps, and is much cheaper.
__device__ __forceinline__ unsigned cycle_clock() {
  unsigned now = 0;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(now));
  return now;
}

/// For a whole warp. Without the shuffle, ptxas reads a special register to compute the address
/// again at each use.
__device__ __forceinline__ void* held_in_register(void* shared) {
  const auto offset = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  return __cvta_shared_to_generic(__shfl_sync(~0U, offset, 0));
}

/// The block's dynamic shared memory, for a whole warp.
__device__ __forceinline__ void* dynamic_shared_memory() {
  extern __shared__ uint4 cdp_dynamic_shared[];
  return held_in_register(cdp_dynamic_shared);
}

/// The same under another name. With -G, all the kernels that use one name get the static shared
/// memory of the greediest.
__device__ __forceinline__ void* tree_shared_memory() {
  extern __shared__ uint4 cdp_tree_shared[];
  return held_in_register(cdp_tree_shared);
}

// These tell the compiler which memory a pointer is to, which makes each access through the result
// cheaper. The `asm` keeps it from cancelling the two casts. With
// `__builtin_assume(__isShared(pointer))`, nvcc 13.0 may drop the code that follows.

template <class T>
__device__ __forceinline__ T* in_shared(T* pointer) {
  auto offset = static_cast<unsigned>(__cvta_generic_to_shared(pointer));
  asm("" : "+r"(offset));
  return static_cast<T*>(__cvta_shared_to_generic(offset));
}

template <class T>
__device__ __forceinline__ T* in_global(T* pointer) {
  u64 address = __cvta_generic_to_global(static_cast<const void*>(pointer));
  asm("" : "+l"(address));
  return static_cast<T*>(__cvta_global_to_generic(address));
}

/// A barrier of the block that a warp's lanes may reach at different instructions. The forms that
/// also count give wrong results then.
__device__ __forceinline__ void loose_barrier() { asm volatile("barrier.sync 0;" ::: "memory"); }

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

/// As `load_fresh`. What its writer had released is then visible to the caller.
__device__ __forceinline__ u64 load_acquire(const u64* address) {
  u64 value = 0;
  asm volatile("ld.acquire.gpu.global.u64 %0, [%1];"
               : "=l"(value)
               : "l"(__cvta_generic_to_global(address))
               : "memory");
  return value;
}

/// The caller's later `store_fresh` and atomics release all that it has written or seen so far. It
/// is cheaper than `fence_gpu`.
__device__ __forceinline__ void fence_release() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }

/// With a generic address, it would wait for an answer.
__device__ __forceinline__ void add_release(u64* total, u64 amount) {
  asm volatile("red.release.gpu.global.add.u64 [%0], %1;"
               :
               : "l"(__cvta_generic_to_global(total)), "l"(amount)
               : "memory");
}

// Atomics on global memory, which return what was there. Each acquires as `load_acquire` does.

__device__ __forceinline__ unsigned swap_acquire(unsigned* word, unsigned value) {
  asm volatile("atom.acquire.gpu.global.exch.b32 %0, [%1], %0;"
               : "+r"(value)
               : "l"(__cvta_generic_to_global(word))
               : "memory");
  return value;
}

__device__ __forceinline__ u64 add_acquire(u64* total, u64 amount) {
  asm volatile("atom.acquire.gpu.global.add.u64 %0, [%1], %0;"
               : "+l"(amount)
               : "l"(__cvta_generic_to_global(total))
               : "memory");
  return amount;
}

__device__ __forceinline__ u64 clear_acquire(u64* word, u64 bits) {
  u64 before = 0;
  asm volatile("atom.acquire.gpu.global.and.b64 %0, [%1], %2;"
               : "=l"(before)
               : "l"(__cvta_generic_to_global(word)), "l"(~bits)
               : "memory");
  return before;
}

/// It also releases.
__device__ __forceinline__ unsigned count_down(unsigned* count, unsigned amount) {
  unsigned before = 0;
  asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], %2;"
               : "=r"(before)
               : "l"(__cvta_generic_to_global(count)), "r"(0 - amount)
               : "memory");
  return before;
}

/// For a word of which only the bytes from `begin` up to `end` are used. Others may write the rest
/// meanwhile.
template <class T>
__device__ __forceinline__ T load_partly_used(const void* address, const char* /*begin*/,
                                              const char* /*end*/) {
  return *static_cast<const T*>(address);
}

/// An atomic add to global memory with no result, which the compiler does not try to merge across
/// the warp.
__device__ __forceinline__ void add_without_result(u64* total, u64 amount) {
  asm volatile("red.global.add.u64 [%0], %1;"
               :
               : "l"(__cvta_generic_to_global(total)), "l"(amount));
}

__device__ __forceinline__ void compiler_barrier() { asm volatile("" ::: "memory"); }

/// Makes the compiler load a value that nothing uses. ptxas sees through an empty `asm`.
__device__ __forceinline__ void keep_value(unsigned value) {
  asm volatile("{ .reg .pred p; setp.eq.u32 p, %0, 0x9e3779b1; @p nanosleep.u32 0; }"
               :
               : "r"(value));
}

/// Makes the compiler keep the address, and not all that it is computed from.
template <class T>
__device__ __forceinline__ void keep_in_register(T*& address) {
  asm volatile("" : "+l"(address));
}

/// For the first item of a batch. The others are then at constant distances from it, and the
/// compiler cannot keep a register for each one's sum with the lane.
__device__ __forceinline__ u64 opaque(u64 item) {
  asm("" : "+l"(item));
  return item;
}

/// For a lane's number, each time that it is tested between shuffles. If the compiler sees that
/// tests agree, it may give lane 0 a copy of that code, and each shuffle then takes a slow path.
__device__ __forceinline__ unsigned opaque(unsigned lane) {
  asm volatile("" : "+r"(lane));
  return lane;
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

/// Whether `word` is the address of some thread's local. Stacks grow down from the end of the local
/// window, and the rest of it is left out, so that two numbers are unlikely to spell such an
/// address.
__device__ __forceinline__ bool is_on_stack(u64 word) {
  constexpr unsigned window_bytes = 16U << 20;
  constexpr unsigned largest_stack = 512U << 10;
  const void* pointer = as_address(word);
  return __isLocal(pointer) != 0 &&
         __cvta_generic_to_local(pointer) >= window_bytes - largest_stack;
}

/// It falls as calls nest.
__device__ __forceinline__ unsigned stack_pointer() {
  u64 address = 0;
  asm volatile("stacksave.u64 %0;" : "=l"(address));
  return static_cast<unsigned>(address);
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
