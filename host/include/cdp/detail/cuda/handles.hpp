// Owners of CUDA resources.
#pragma once

#include <cuda_runtime_api.h>

#include <cdp/detail/cuda/device_scope.hpp>
#include <utility>

namespace cdp::detail {

/// It is released with its own GPU current, so that no thread gains a context for that.
template <class Handle, cudaError_t(CUDARTAPI* Release)(Handle)>
class owned {
 public:
  owned() = default;
  owned(owned&& other) noexcept
      : handle_(std::exchange(other.handle_, nullptr)), device_(other.device_) {}
  owned& operator=(owned&& other) noexcept {
    owned taken(std::move(other));
    std::swap(handle_, taken.handle_);
    std::swap(device_, taken.device_);
    return *this;
  }
  ~owned() {
    if (handle_ == nullptr) return;
    const device_scope scope(device_, std::nothrow);
    ignore(Release(handle_));
  }

  [[nodiscard]] Handle get() const { return handle_; }

  /// For the call that creates the resource.
  Handle* out() {
    device_ = context_device();
    if (device_ == no_device) device_ = 0;  // Where that call will start a context.
    return &handle_;
  }

 private:
  Handle handle_ = nullptr;
  int device_ = no_device;
};

using owned_stream = owned<cudaStream_t, cudaStreamDestroy>;
using owned_event = owned<cudaEvent_t, cudaEventDestroy>;
using owned_device_memory = owned<void*, cudaFree>;
using owned_pinned_memory = owned<void*, cudaFreeHost>;

}  // namespace cdp::detail
