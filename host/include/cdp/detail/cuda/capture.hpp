// Streams that are being captured in a CUDA graph.
#pragma once

#include <cdp/detail/cuda/handles.hpp>

namespace cdp::detail {

inline bool is_being_captured(cudaStream_t stream, const char* action, source_location where) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  require(cudaStreamIsCapturing(stream, &capture), action, where);
  return capture != cudaStreamCaptureStatusNone;
}

/// For calls about work that is outside any capture. By default, CUDA would refuse them while any
/// stream of the process is being captured, and ruin that capture.
class beside_captures {
 public:
  beside_captures() noexcept : status_(cudaThreadExchangeStreamCaptureMode(&mode_)) {
    ignore(status_);
  }
  beside_captures(const beside_captures&) = delete;
  beside_captures& operator=(const beside_captures&) = delete;
  ~beside_captures() {
    if (status_ == cudaSuccess) ignore(cudaThreadExchangeStreamCaptureMode(&mode_));
  }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
  cudaError_t status_;
};

/// False also if CUDA cannot tell.
inline bool is_known_to_be_captured(cudaStream_t stream) noexcept {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  if (stream != nullptr) ignore(cudaStreamIsCapturing(stream, &capture));
  return capture != cudaStreamCaptureStatusNone;
}

/// Tells whether a capture is still going on. The caller's stream cannot be asked later, as it may
/// have been destroyed. So a stream of our own joins the capture, and adds nothing to it.
class capture_watch {
 public:
  CDP_DETAIL_COLD void follow(cudaStream_t captured, source_location where) {
    if (is_going_on()) return;
    if (stream_.get() == nullptr) {
      check(cudaEventCreateWithFlags(joined_.out(), cudaEventDisableTiming), where);
      check(cudaStreamCreateWithFlags(stream_.out(), cudaStreamNonBlocking), where);
    }
    check(cudaEventRecord(joined_.get(), captured), where);
    check(cudaStreamWaitEvent(stream_.get(), joined_.get(), 0), where);
  }

  [[nodiscard]] bool is_going_on() const { return is_known_to_be_captured(stream_.get()); }

 private:
  owned_event joined_;
  owned_stream stream_;
};

}  // namespace cdp::detail
