#pragma once

#include <cdp/detail/cuda/host_launch.hpp>
#include <cdp/detail/support/host_arguments.hpp>
#include <cdp/detail/support/profiler_range.hpp>

namespace cdp {

/// For debugging: makes `launch_kernel` and every executor's runs wait for the whole GPU before,
/// and for their own work after, so that a crash is thrown by the launch that caused it. It holds
/// for the whole process, and starts as the environment variable `CDP_SYNC_LAUNCHES` says.
inline void synchronize_launches(bool enabled) noexcept {
  detail::synchronizes_launches() = enabled;
}

namespace detail {

template <class... Parameters, class... Arguments>
__forceinline__ void launch_checked(void (*kernel)(Parameters...), const shape& shape,
                                    cudaStream_t stream, Arguments&&... arguments) {
  const profiler_range range("cdp::launch_kernel");
  constexpr const char* call = "launch_kernel";
  const source_location where = shape.where();
  const bool waits = synchronizes_launches() && !is_being_captured(stream, call, where);
  if (waits) require(cudaDeviceSynchronize(), call, where);
  require(launch_from_host(kernel, shape, stream,
                           host_parameter<Parameters>(static_cast<Arguments&&>(arguments))...),
          call, where, launch_remedy);
  launch_log::of_process().note(call, where);
  const cudaError_t status = waits ? cudaStreamSynchronize(stream) : cudaSuccess;
  if (status != cudaSuccess) throw_culprit(status, call, where);
}

}  // namespace detail

/// `kernel<<<grid, block, shared_bytes, stream>>>(arguments...)`, for a kernel that takes no
/// context. Throws cdp::error if CUDA refuses it, and is named in the errors that may come of it.
/// A pointer parameter also takes any of cdpkit's buffers, or a Thrust pointer or device container.
template <class... Parameters, class... Arguments>
__forceinline__ void launch_kernel(void (*kernel)(Parameters...), const shape& shape,
                                   cudaStream_t stream, Arguments&&... arguments) {
  static_assert(sizeof...(Arguments) == sizeof...(Parameters),
                "cdpkit: give launch_kernel a stream, and then one argument for each parameter.");
  if constexpr (sizeof...(Arguments) == sizeof...(Parameters)) {
    if (shape.covers_nothing()) return;
    detail::launch_checked(
        kernel, shape, stream,
        detail::lent(static_cast<Arguments&&>(arguments), stream, shape.where())...);
  }
}

}  // namespace cdp
