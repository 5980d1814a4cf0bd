// A launch from the host, and the two checks around it of `cdp::synchronize_launches`.
#pragma once

#include <cdp/detail/base/kernel_address.hpp>
#include <cdp/detail/cuda/capture.hpp>
#include <cdp/detail/cuda/handles.hpp>
#include <cdp/error.hpp>
#include <cdp/shape.cuh>

namespace cdp::detail {

template <class T>
struct same_type {
  using type = T;
};

constexpr const char* launch_remedy =
    "Check the kernel's shape, and that it is built for this GPU's architecture.";

/// `arguments` are the addresses of values of the kernel's own types. Static, as the next is.
template <class = void>
static cudaError_t launch_addresses(const void* kernel, const shape& given, cudaStream_t stream,
                                    void** arguments) {
  const cudaError_t status = cudaLaunchKernel(kernel, given.grid(), given.block(), arguments,
                                              given.shared_bytes(), stream);
  if (status != cudaSuccess) cudaGetLastError();
  return status;
}

/// Arguments convert to the kernel's parameters, as in any call. Unlike <<<>>>, this returns the
/// launch's own status, whatever error an earlier call has left behind.
///
/// A shared library has its own kernels, and often its own CUDA runtime, which knows no others. The
/// dynamic linker would give all libraries one copy of an inline function, so this one is static,
/// and those that pass it a kernel that their own type does not name are forced inline.
template <class... Parameters>
static cudaError_t launch_from_host(void (*kernel)(Parameters...), const shape& given,
                                    cudaStream_t stream,
                                    const typename same_type<Parameters>::type&... values) {
  void* addresses[] = {const_cast<void*>(static_cast<const void*>(&values))..., nullptr};
  return launch_addresses(kernel_address(kernel), given, stream, addresses);
}

/// For a launch that began on an idle GPU, and was waited for.
[[noreturn]] CDP_DETAIL_COLD inline void throw_culprit(cudaError_t status, const char* call,
                                                       source_location where) {
  if (!is_asynchronous(status)) throw_status(status, std::string("waiting for ") + call, where);
  throw_cuda(
      status, where,
      call + (" at " + place_text(where)) + " failed as it ran, with " + status_text(status) +
          ". Launches are synchronised, and the GPU was sound before it." + sticky_advice(status));
}

}  // namespace cdp::detail
