// Letting a kernel have more than 48 KiB of shared memory. Static, as `launch_from_host` is.
#pragma once

#include <cdp/detail/base/integers.hpp>
#include <cdp/detail/cuda/device_scope.hpp>

namespace cdp::detail {

/// A failure recurs at the kernel's launch.
template <class = void>
static void opt_in(const void* kernel, std::size_t shared_bytes) {
  ignore(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              static_cast<int>(shared_bytes)));
}

/// The most dynamic shared memory that `kernel` can be allowed, if it has at least `own` bytes of
/// static, and a block may have `most` in all.
template <class = void>
static unsigned room_in(const void* kernel, unsigned most, std::size_t own = 0) {
  cudaFuncAttributes attributes{};
  ignore(cudaFuncGetAttributes(&attributes, kernel));
  return most - static_cast<unsigned>(max_of(own, attributes.sharedSizeBytes));
}

}  // namespace cdp::detail
