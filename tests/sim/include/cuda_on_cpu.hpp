// CUDA C++ for the host compiler. It comes before every source that runs on the simulator.
#ifndef CDP_SIMULATED
#define CDP_SIMULATED

#include <cuda_runtime.h>

#include <cdp/detail/base/kernel_address.hpp>
#include <cstring>
#include <sim/controls.hpp>
#include <sim/device.hpp>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names.

// The simulator swaps a thread's own storage whenever it turns to another block.
#undef __shared__
#define __shared__ thread_local
#undef __constant__
#define __constant__ __attribute__((section("sim_constant")))
#undef __forceinline__
#define __forceinline__ inline
#undef __noinline__
#define __noinline__
#undef __launch_bounds__
#define __launch_bounds__(...)
#undef __grid_constant__
#define __grid_constant__

#define threadIdx (sim::here().thread_index)
#define blockIdx (sim::here().block_index)
#define blockDim (sim::here().block_size)
#define gridDim (sim::here().grid_size)

// For a function that announces its own access.
#define SIM_UNWATCHED __attribute__((no_sanitize("thread"), noinline))

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }
inline unsigned __umulhi(unsigned a, unsigned b) { return std::uint64_t{a} * b >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<__uint128_t>(a) * b >> 64;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (std::uint64_t{high} << 32 | low) >> shift % 32;
}

inline unsigned __activemask() { return sim::active_mask(); }
inline void __syncwarp(unsigned mask = ~0U) { sim::exchange(sim::collective::sync, mask, 0); }
inline unsigned __ballot_sync(unsigned mask, int vote) {
  return sim::exchange(sim::collective::ballot, mask, vote);
}
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
inline unsigned __match_any_sync(unsigned mask, std::uint64_t key) {
  return sim::exchange(sim::collective::match, mask, key);
}
inline unsigned __reduce_add_sync(unsigned mask, unsigned value) {
  return sim::exchange(sim::collective::sum, mask, value);
}
inline unsigned __reduce_or_sync(unsigned mask, unsigned bits) {
  return sim::exchange(sim::collective::bitwise_or, mask, bits);
}
template <class T>
T __shfl_sync(unsigned mask, T value, int lane) {
  static_assert(std::is_integral_v<T>);
  return static_cast<T>(sim::exchange(sim::collective::shuffle, mask, value, lane & 31));
}
inline unsigned __shfl_up_sync(unsigned mask, unsigned value, unsigned distance) {
  const unsigned lane = sim::here().lane;
  return __shfl_sync(mask, value, static_cast<int>(lane < distance ? lane : lane - distance));
}

inline void __syncthreads() { sim::block_barrier(false); }
inline int __syncthreads_count(int vote) { return sim::block_barrier(vote != 0); }
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }

inline void __threadfence() { sim::fence(); }
inline void __threadfence_system() { sim::fence(); }
/// It earns no order here, which is stricter than CUDA.
inline void __threadfence_block() {}

inline void __nanosleep(unsigned nanoseconds) { sim::sleep_for(nanoseconds); }
[[noreturn]] inline void __trap() { sim::trap(); }

inline int __isGlobal(const void* at) { return sim::space_of(at) == sim::space::global; }
inline int __isLocal(const void* at) { return sim::space_of(at) == sim::space::local; }
inline int __isConstant(const void* at) { return sim::space_of(at) == sim::space::constant; }
/// Parameters are on the stack here.
inline int __isGridConstant(const void* /*at*/) { return 0; }

namespace sim {

template <class T>
using same = std::common_type_t<T>;

template <class T, class Change>
SIM_UNWATCHED T update(T* address, Change change) {
  announce(strong_access::update, address, sizeof(T));
  const T before = *address;
  *address = change(before);
  return before;
}

/// What `kernel<<<grid, block, shared_bytes, stream>>>` gives, on the host or the device.
template <class... Parameters>
auto launcher(void (*kernel)(Parameters...), dim3 grid, dim3 block, std::size_t shared_bytes = 0,
              cudaStream_t stream = nullptr) {
  return [=](Parameters... values) {
    void* arguments[] = {static_cast<void*>(&values)..., nullptr};
    cudaLaunchKernel(cdp::detail::kernel_address(kernel), grid, block, arguments, shared_bytes,
                     stream);
  };
}

}  // namespace sim

template <class T>
T atomicAdd(T* at, sim::same<T> value) {
  return sim::update(at, [=](T old) { return old + value; });
}
template <class T>
T atomicSub(T* at, sim::same<T> value) {
  return sim::update(at, [=](T old) { return old - value; });
}
template <class T>
T atomicMax(T* at, sim::same<T> value) {
  return sim::update(at, [=](T old) { return old < value ? value : old; });
}
template <class T>
T atomicOr(T* at, sim::same<T> value) {
  return sim::update(at, [=](T old) { return old | value; });
}
template <class T>
T atomicExch(T* at, sim::same<T> value) {
  return sim::update(at, [=](T /*old*/) { return value; });
}
template <class T>
T atomicCAS(T* at, sim::same<T> expected, sim::same<T> value) {
  return sim::update(at, [=](T old) { return old == expected ? value : old; });
}

inline void* cudaGetParameterBufferV2(void* kernel, dim3 grid, dim3 block, unsigned shared_bytes) {
  return sim::parameter_buffer(kernel, grid, block, shared_bytes);
}
inline cudaError_t cudaLaunchDeviceV2(void* buffer, cudaStream_t stream) {
  return sim::launch_from_device(buffer, stream);
}

template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, void (*kernel)(Parameters...)) {
  return cudaFuncGetAttributes(attributes, cdp::detail::kernel_address(kernel));
}
template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute which,
                                 int value) {
  return cudaFuncSetAttribute(cdp::detail::kernel_address(kernel), which, value);
}
template <class T>
cudaError_t cudaMemcpyToSymbol(T& symbol, const void* from, std::size_t bytes) {
  return cudaMemcpy(static_cast<void*>(&symbol), from, bytes, cudaMemcpyDefault);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, T& symbol, std::size_t bytes) {
  return cudaMemcpy(to, &symbol, bytes, cudaMemcpyDefault);
}

// The device library is read as nvcc's device pass reads it, and all else as its host pass does.
#define __CUDACC__
#define __CUDACC_RDC__
#define __CUDA_ARCH__ 900
#include <cdp/detail/program/program_kernel.cuh>
#include <cdp/detail/scheduler/crew.cuh>
#include <cdp/detail/scheduler/root.cuh>
#include <cdp/device.cuh>
#include <cdp/synchronize.cuh>
#undef __CUDA_ARCH__
#undef __CUDACC__

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#endif
