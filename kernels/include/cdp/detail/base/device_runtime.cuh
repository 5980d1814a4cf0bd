// Every call of the device runtime.
#pragma once

#include <cdp/detail/base/integers.hpp>
#include <cdp/detail/base/kernel_address.hpp>

namespace cdp::detail {

/// Whether work in `stream` can be followed by more that runs while the calling grid lives.
__device__ __forceinline__ bool is_ordered(cudaStream_t stream) {
  return stream != cudaStreamFireAndForget && stream != cudaStreamTailLaunch;
}

/// A child grid that is about to be launched.
struct child_grid {
  const void* kernel;
  dim3 grid;
  dim3 block;
  unsigned shared_bytes;

  [[nodiscard]] __device__ unsigned block_threads() const { return block.x * block.y * block.z; }
};

/// Takes this thread's last error, as of a `<<<>>>`.
__device__ __forceinline__ cudaError_t take_last_error() { return cudaGetLastError(); }

__device__ __forceinline__ const char* error_name(cudaError_t status) {
  return cudaGetErrorName(status);
}

#if defined(__CUDA_ARCH__) && __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 4
/// Nothing calls this, and the linker drops it. But nvlink may crash if its first object takes a
/// kernel's address, as a verb does, and calls no function in another object.
[[gnu::used]] static __device__ cudaError_t call_another_object() { return take_last_error(); }
#endif

/// `write(buffer)` stores the kernel's parameters.
template <class Write>
__device__ __forceinline__ cudaError_t launch_grid(const child_grid& child, cudaStream_t stream,
                                                   const Write& write) {
  // The calls that <<<>>> compiles to. They take any kernel, and return their own status.
  void* buffer = cudaGetParameterBufferV2(const_cast<void*>(child.kernel), child.grid, child.block,
                                          child.shared_bytes);
  if (buffer == nullptr) {
    const cudaError_t status = take_last_error();
    return status == cudaSuccess ? cudaErrorLaunchPendingCountExceeded : status;
  }
  // CUDA aligns a real buffer. For a shape that it will refuse, it gives a stand-in, on which a
  // wide store would lose the context.
  if (reinterpret_cast<u64>(buffer) % 16 == 0) write(buffer);
  return cudaLaunchDeviceV2(buffer, stream);
}

struct kernel_limits {
  cudaError_t status;
  unsigned most_threads;
  unsigned registers;
  unsigned static_shared_bytes;
};

/// Not inlined, or its locals would be in the crew's frame, and leave recursive bodies less stack.
__device__ __noinline__ inline kernel_limits limits_of(const void* kernel) {
  cudaFuncAttributes attributes;
  const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel);
  return {status, static_cast<unsigned>(attributes.maxThreadsPerBlock),
          static_cast<unsigned>(attributes.numRegs),
          static_cast<unsigned>(attributes.sharedSizeBytes)};
}

__device__ __forceinline__ cudaError_t runtime_copy(void* to, const void* from, u64 bytes,
                                                    cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

__device__ __forceinline__ cudaError_t runtime_copy_rows(void* to, u64 to_pitch, const void* from,
                                                         u64 from_pitch, u64 bytes, u64 rows,
                                                         cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, bytes, rows, cudaMemcpyDeviceToDevice,
                           stream);
}

__device__ __forceinline__ cudaError_t runtime_zero(void* to, u64 bytes, cudaStream_t stream) {
  return cudaMemsetAsync(to, 0, bytes, stream);
}

__device__ __forceinline__ cudaError_t runtime_zero_rows(void* to, u64 pitch, u64 bytes, u64 rows,
                                                         cudaStream_t stream) {
  return cudaMemset2DAsync(to, pitch, 0, bytes, rows, stream);
}

/// If there is none to be had, it leaves `stream` as it is, and no error behind.
__device__ inline bool try_to_create(cudaStream_t& stream) {
  cudaStream_t made = nullptr;
  if (cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking) != cudaSuccess) {
    take_last_error();
    return false;
  }
  stream = made;
  return true;
}

__device__ __forceinline__ void destroy_stream(cudaStream_t stream) { cudaStreamDestroy(stream); }

}  // namespace cdp::detail
