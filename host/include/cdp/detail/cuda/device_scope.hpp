// Working on a GPU that may not be the calling thread's, and leaving that thread as it was.
//
// It goes through the driver, because cudaSetDevice cannot be undone: on a thread that had no
// context, setting GPU 0 again would start one there. The driver's handle of a GPU is its number.
#pragma once

#include <cdp/detail/cuda/driver.hpp>
#include <new>

namespace cdp::detail {

/// For a destructor, which cannot report a failure, and must not leave it for another call to be
/// blamed. A sticky error comes again by itself.
inline void ignore(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device));
  return device;
}

/// Those that stand for a stream of whichever GPU is current.
inline bool is_default_stream(cudaStream_t stream) {
  return stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
}

CDP_DETAIL_APART inline int device_of(cudaStream_t stream, const char* action,
                                      source_location where) {
  if (is_default_stream(stream)) return current_device();
  CUcontext context = nullptr;
  int device = 0;
  int status = driver().stream_context(stream, &context);
  if (status == 0) status = driver().push_context(context);
  if (status == 0) {
    status = driver().context_device(&device);
    driver().pop_context(&context);
  }
  require(static_cast<cudaError_t>(status), action, where, "Give it a live stream.");
  return device;
}

/// Makes a GPU current until the end of the scope. It starts no context: the GPU is one that holds
/// something of ours. `no_device` changes nothing.
class device_scope {
 public:
  explicit device_scope(int device, source_location where = source_location::current())
      : device_scope(device, std::nothrow) {
    require(status_, "making the GPU current", where,
            "Keep its context alive for as long as cdpkit's objects on it are used.");
  }

  /// For calls that work from any GPU. If it fails, the thread stays as it is.
  CDP_DETAIL_APART device_scope(int device, std::nothrow_t /*tag*/) noexcept {
    if (device == no_device || device == context_device()) return;
    unsigned flags = 0;
    int is_alive = 0;
    CUcontext context = nullptr;
    int status = driver().primary_state(device, &flags, &is_alive);
    if (status == 0 && is_alive == 0) status = cudaErrorContextIsDestroyed;
    if (status == 0) status = driver().retain_primary(&context, device);
    if (status == 0) {
      retained_ = device;
      status = driver().push_context(context);
    }
    status_ = static_cast<cudaError_t>(status);
  }

  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;

  CDP_DETAIL_APART ~device_scope() {
    if (retained_ == no_device) return;
    CUcontext context = nullptr;
    if (is_current()) driver().pop_context(&context);
    driver().release_primary(retained_);
  }

  [[nodiscard]] bool is_current() const { return status_ == cudaSuccess; }

 private:
  int retained_ = no_device;
  cudaError_t status_ = cudaSuccess;
};

/// For a destructor.
inline void wait_for_device(int device) noexcept {
  const device_scope scope(device, std::nothrow);
  if (scope.is_current()) ignore(cudaDeviceSynchronize());
}

}  // namespace cdp::detail
