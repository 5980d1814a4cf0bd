// One managed allocation, and whose turn it is to use it.
//
// On a GPU without concurrent managed access, the host may touch only memory that is attached to
// it, or to an idle stream. There the memory is attached to the host from the start, and a device
// view puts two attachments around its work: to its stream, and back. An event after them is all
// that the host waits for. No stream handle outlives a view, so the stream may be destroyed.
#pragma once

#include <cdp/detail/cuda/host_launch.hpp>
#include <cdp/detail/memory/buffer.hpp>
#include <cdp/detail/support/profiler_range.hpp>

namespace cdp::detail {

class managed_memory {
 public:
  static constexpr const char* name = "managed_buffer";

  managed_memory(std::size_t bytes, source_location where) {
    cudaError_t status = cudaGetDevice(&device_);
    if (status == cudaSuccess) status = ask_whether_to_attach();
    if (status == cudaSuccess) {
      // Not to the host where no view attaches: compute-sanitizer would call every access invalid.
      status = cudaMallocManaged(memory_.out(), bytes,
                                 attaches_ ? cudaMemAttachHost : cudaMemAttachGlobal);
    }
    if (status == cudaSuccess) {
      status = cudaEventCreateWithFlags(returned_.out(), cudaEventDisableTiming);
    }
    if (status != cudaSuccess) throw_unallocated(status, name, bytes, false, where);
  }

  [[nodiscard]] void* data() const { return memory_.get(); }

  void open_on_host(source_location where) {
    const profiler_range range("cdp::on_host");
    constexpr const char* call = "on_host";
    if (device_views_ != 0) throw_in_use(call, where, "a device view");
    const device_scope scope(is_away_ ? device_ : no_device, std::nothrow);
    recover(call, where);
    if (is_away_) {
      const beside_captures unrelated;
      require(cudaEventSynchronize(returned_.get()), call, where);
    }
    is_away_ = false;
    if (host_views_++ == 0) opened_at_ = where;
  }

  void close_on_host() noexcept { --host_views_; }

  void open_on_device(cudaStream_t stream, source_location where) {
    constexpr const char* call = "on_device";
    if (host_views_ != 0) throw_in_use(call, where, "a host view");
    if (device_views_ != 0 && stream != stream_) {
      throw_in_use(call, where, "a view for another stream");
    }
    if (device_views_ == 0) send_to(stream, call, where);
    ++device_views_;
  }

  /// For a call that is given an open device view.
  void check_stream(cudaStream_t stream, source_location where) const {
    if (stream == stream_) return;
    throw_bad_argument("the call", where,
                       "was given a device view for another stream, opened at " +
                           place_text(opened_at_) +
                           ". Open it on the call's stream, or pass the managed_buffer itself.");
  }

  void close_on_device() noexcept {
    if (--device_views_ != 0) return;
    try {
      const device_scope scope(device_);
      if (attaches_) check(cudaStreamAttachMemAsync(stream_, data(), 0, cudaMemAttachHost));
      check(cudaEventRecord(returned_.get(), stream_));
    } catch (const std::exception&) {
      must_recover_ = true;
    }
  }

 private:
  /// A kernel on any GPU without concurrent access bars the host from unattached memory.
  cudaError_t ask_whether_to_attach() {
    int gpus = 0;
    cudaError_t status = cudaGetDeviceCount(&gpus);
    for (int gpu = 0; gpu < gpus && status == cudaSuccess && !attaches_; ++gpu) {
      int concurrent = 0;
      status = cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, gpu);
      attaches_ = concurrent == 0;
    }
    return status;
  }

  void send_to(cudaStream_t stream, const char* call, source_location where) {
    // A default stream is that of the caller's GPU, where the caller's own work will go.
    const device_scope scope(is_default_stream(stream) ? no_device : device_, std::nothrow);
    if (is_being_captured(stream, call, where)) {
      throw_bad_argument(call, where,
                         "is for a stream that is being captured, and a managed_buffer cannot see "
                         "a graph's launches. Open a device view before the capture, and keep it "
                         "until the last launch.");
    }
    recover(call, where);
    if (is_away_) require(cudaStreamWaitEvent(stream, returned_.get(), 0), call, where);
    // The view's end cannot throw, so its record is tried now: it fails on another GPU's stream.
    require(cudaEventRecord(returned_.get(), stream), call, where,
            "Give a live stream of the GPU that was current when the managed_buffer was made.");
    is_away_ = true;
    if (attaches_) {
      // CUDA refuses to attach to the legacy default stream alone.
      const bool is_default = stream == nullptr || stream == cudaStreamLegacy;
      require(cudaStreamAttachMemAsync(stream, data(), 0,
                                       is_default ? cudaMemAttachGlobal : cudaMemAttachSingle),
              call, where);
    }
    stream_ = stream;
    opened_at_ = where;
  }

  /// Once a view has failed to mark its end, only the whole GPU can tell that its work is done.
  void recover(const char* call, source_location where) {
    if (!must_recover_) return;
    const device_scope scope(device_);
    require(cudaDeviceSynchronize(), call, where);
    if (attaches_) {
      require(cudaStreamAttachMemAsync(nullptr, data(), 0, cudaMemAttachHost), call, where);
      require(cudaStreamSynchronize(nullptr), call, where);
    }
    must_recover_ = false;
  }

  [[noreturn]] CDP_DETAIL_COLD void throw_in_use(const char* call, source_location where,
                                                 const std::string& holder) const {
    throw_bad_argument(call, where,
                       "found the managed_buffer in use by " + holder + ", opened at " +
                           place_text(opened_at_) + ". End that view's scope first.");
  }

  owned_device_memory memory_;
  owned_event returned_;
  int device_ = 0;
  bool attaches_ = false;
  bool is_away_ = false;  // The host has yet to wait for `returned_`.
  bool must_recover_ = false;
  std::size_t host_views_ = 0;
  std::size_t device_views_ = 0;
  cudaStream_t stream_ = nullptr;  // Of the open device views.
  source_location opened_at_;
};

}  // namespace cdp::detail
