// Owners of CUDA resources.
#pragma once

#include <cuda_runtime_api.h>

#include <cdp/error.hpp>
#include <utility>

namespace cdp::detail {

/// For a destructor, which cannot report a failure, and must not leave it for another call to be
/// blamed. A sticky error comes again by itself.
inline void ignore(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
}

template <class Handle, cudaError_t(CUDARTAPI* Release)(Handle)>
class owned {
 public:
  owned() = default;
  owned(owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  owned& operator=(owned&& other) noexcept {
    owned taken(std::move(other));
    std::swap(handle_, taken.handle_);
    return *this;
  }
  ~owned() {
    if (handle_ != nullptr) ignore(Release(handle_));
  }

  [[nodiscard]] Handle get() const { return handle_; }

  /// For the call that creates the resource.
  Handle* out() { return &handle_; }

 private:
  Handle handle_ = nullptr;
};

using owned_stream = owned<cudaStream_t, cudaStreamDestroy>;
using owned_event = owned<cudaEvent_t, cudaEventDestroy>;
using owned_device_memory = owned<void*, cudaFree>;
using owned_pinned_memory = owned<void*, cudaFreeHost>;

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device));
  return device;
}

/// Makes `device` current until the end of the scope.
class device_scope {
 public:
  explicit device_scope(int device) : previous_(current_device()), switched_(previous_ != device) {
    if (switched_) check(cudaSetDevice(device));
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() {
    if (switched_) ignore(cudaSetDevice(previous_));
  }

 private:
  int previous_;
  bool switched_;
};

/// For a destructor.
inline void wait_for_device(int device) noexcept {
  try {
    const device_scope scope(device);
    ignore(cudaDeviceSynchronize());
  } catch (const std::exception&) {
    ignore(cudaDeviceSynchronize());
  }
}

}  // namespace cdp::detail
