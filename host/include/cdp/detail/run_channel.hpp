// The executor's resources, the order of its runs, and the host's end of the fault channel.
// It launches no kernel, so it is plain C++.
#pragma once

#include <atomic>
#include <cdp/detail/fault_text.hpp>
#include <cdp/detail/handles.hpp>
#include <cdp/detail/workspace_plan.hpp>
#include <optional>

namespace cdp::detail {

class run_channel {
 public:
  run_channel(std::size_t workspace_bytes, std::optional<cudaStream_t> stream, source_location where)
      : workspace_bytes_(checked_size(workspace_bytes, where)) {
    const auto require = [where](cudaError_t status, const std::string& remedy = "") {
      if (status != cudaSuccess) throw_status(status, "creating an executor", where, remedy);
    };
    require(cudaGetDevice(&device_));
    require(cudaMalloc(workspace_.out(), workspace_bytes),
            "Its workspace takes " + size_text(workspace_bytes) + ": lower executor_options::workspace_bytes, or free device memory.");
    require(cudaHostAlloc(mailbox_.out(), sizeof(mailbox), cudaHostAllocMapped));
    require(cudaEventCreateWithFlags(run_ended_.out(), cudaEventDisableTiming));
    // A blocking stream, so that set-up done in the default stream (as Thrust's is) comes first.
    if (!stream) require(cudaStreamCreate(own_stream_.out()));
    stream_ = stream.value_or(own_stream_.get());
    *inbox() = {};

    layout_ = plan_workspace(workspace_.get(), workspace_bytes);
    void* mapped = nullptr;
    require(cudaHostGetDevicePointer(&mapped, mailbox_.get(), 0));
    layout_.host = static_cast<mailbox*>(mapped);
    int multiprocessors = 0;
    require(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device_));
    layout_.multiprocessors = multiprocessors;
  }

  run_channel(const run_channel&) = delete;
  run_channel& operator=(const run_channel&) = delete;

  /// A run in flight still uses the memory.
  ~run_channel() { cudaEventSynchronize(run_ended_.get()); }

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] run_state* state() const { return static_cast<run_state*>(workspace_.get()); }
  [[nodiscard]] run_totals totals() const { return inbox()->totals; }

  /// Makes `stream` ready for a run's first kernel. `end_run` must follow, even if a launch fails.
  void begin_run(cudaStream_t stream, source_location where) {
    throw_any_fault(cudaSuccess);
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream, &capture), where);
    if (capture != cudaStreamCaptureStatusNone) {
      throw error("the run at " + place_text(where) + " was given a stream that is being captured, and runs cannot be captured in a CUDA graph. Start it outside the capture.",
                  facts_at(error_kind::bad_argument, where));
    }
    // Always, since a stream's handle may be that of a destroyed one, or differ between threads.
    check(cudaStreamWaitEvent(stream, run_ended_.get()), where);
    if (must_clear_) {
      check(cudaMemsetAsync(state(), 0, cleared_bytes(layout_), stream), where);
      check(cudaMemcpyAsync(&state()->layout, &layout_, sizeof layout_, cudaMemcpyHostToDevice, stream), where);
      must_clear_ = false;
      runs_begun_ = 0;
    }
    ++runs_begun_;
    last_run_ = where;
  }

  /// `status` is that of the run's launches.
  void end_run(cudaStream_t stream, cudaError_t status, verb called, source_location where) {
    const cudaError_t recorded = cudaEventRecord(run_ended_.get(), stream);
    if (status == cudaSuccess) status = recorded;
    if (status == cudaSuccess) return;
    // Earlier runs may yet fault, and their report must be taken before the workspace is cleared.
    const cudaError_t earlier = cudaEventSynchronize(run_ended_.get());
    --runs_begun_;
    must_clear_ = true;
    throw_any_fault(earlier);
    throw_status(status, name_of(called), where, "Check the kernel's shape, and that it is built for this GPU's architecture.");
  }

  void wait() { report(cudaEventSynchronize(run_ended_.get())); }

  /// Whether every run has ended.
  bool poll() {
    const cudaError_t status = cudaEventQuery(run_ended_.get());
    report(status == cudaErrorNotReady ? cudaSuccess : status);
    return status == cudaSuccess;
  }

 private:
  static std::size_t checked_size(std::size_t bytes, source_location where) {
    if (bytes >= min_workspace_bytes && bytes <= max_workspace_bytes) return bytes;
    throw error("the executor at " + place_text(where) + " asks for a workspace of " + size_text(bytes) +
                    ". Set executor_options::workspace_bytes between 256 KiB and 1 TiB.",
                facts_at(error_kind::bad_argument, where));
  }

  [[nodiscard]] mailbox* inbox() const { return static_cast<mailbox*>(mailbox_.get()); }

  void report(cudaError_t status) {
    throw_any_fault(status);
    if (status != cudaSuccess) throw_status(status, "the run started", last_run_);
  }

  void throw_any_fault(cudaError_t stream_status) {
    volatile unsigned& posted = inbox()->posted;
    if (posted == 0) return;
    std::atomic_thread_fence(std::memory_order_acquire);
    const fault_report report = inbox()->fault;
    // The device posts nothing more until the workspace is cleared, so this cannot lose a fault.
    posted = 0;
    must_clear_ = true;
    if (stream_status != cudaSuccess) cudaGetLastError();
    const u64 runs_stopped = runs_begun_ > report.runs_before ? runs_begun_ - report.runs_before - 1 : 0;
    throw to_error(report, {workspace_bytes_, totals().peak_pages, runs_stopped, stream_status});
  }

  std::size_t workspace_bytes_;
  int device_ = 0;
  owned_device_memory workspace_;
  owned_pinned_memory mailbox_;
  owned_event run_ended_;
  owned_stream own_stream_;
  cudaStream_t stream_ = nullptr;
  workspace_layout layout_{};
  bool must_clear_ = true;
  u64 runs_begun_ = 0;  // Since the workspace was cleared.
  source_location last_run_;
};

}  // namespace cdp::detail
