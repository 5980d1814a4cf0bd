// The executor's resources, the order of its runs, and the host's end of the fault channel.
// It launches no kernel, so it is plain C++.
#pragma once

#include <atomic>
#include <cdp/detail/fault_text.hpp>
#include <cdp/detail/handles.hpp>
#include <cdp/detail/workspace_plan.hpp>
#include <cstdio>
#include <optional>

namespace cdp::detail {

class run_channel {
 public:
  run_channel(std::size_t workspace_bytes, std::optional<cudaStream_t> stream,
              source_location where)
      : workspace_bytes_(checked_size(workspace_bytes, where)) {
    const auto require = [where](cudaError_t status, const std::string& remedy = "") {
      if (status != cudaSuccess) throw_status(status, "creating an executor", where, remedy);
    };
    require(cudaGetDevice(&device_),
            "It needs an NVIDIA GPU and its driver: see cdp::why_no_gpu().");
    require(cudaMalloc(workspace_.out(), workspace_bytes),
            "Its workspace takes " + size_text(workspace_bytes) +
                ": lower executor_options::workspace_bytes, or free device memory.");
    require(cudaHostAlloc(pinned_.out(), sizeof(pinned_part), cudaHostAllocMapped));
    require(cudaEventCreateWithFlags(run_ended_.out(), cudaEventDisableTiming));
    // A blocking stream, so that set-up done in the default stream (as Thrust's is) comes first.
    if (!stream) require(cudaStreamCreate(own_stream_.out()));
    stream_ = stream.value_or(own_stream_.get());

    void* mapped = nullptr;
    require(cudaHostGetDevicePointer(&mapped, pinned_.get(), 0));
    int multiprocessors = 0;
    require(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device_));
    pinned() = {{}, plan_workspace(workspace_.get(), workspace_bytes)};
    pinned().layout.host = &static_cast<pinned_part*>(mapped)->inbox;
    pinned().layout.multiprocessors = multiprocessors;
  }

  run_channel(const run_channel&) = delete;
  run_channel& operator=(const run_channel&) = delete;

  /// Waits, because a run in flight still uses the memory. A fault cannot be thrown from here, but
  /// it must not pass in silence either.
  ~run_channel() {
    try {
      throw_any_fault(cudaEventSynchronize(run_ended_.get()));
    } catch (const std::exception& fault) {
      std::fprintf(stderr, "cdpkit: an executor was destroyed before wait() could report: %s\n",
                   fault.what());
    }
  }

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] run_state* state() const { return static_cast<run_state*>(workspace_.get()); }
  [[nodiscard]] run_totals totals() const { return pinned().inbox.totals; }

  /// Makes `stream` ready for a run's first kernel. `end_run` must follow, even if a launch fails.
  void begin_run(cudaStream_t stream, source_location where) {
    throw_any_fault(cudaSuccess);
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream, &capture), where);
    if (capture != cudaStreamCaptureStatusNone) {
      throw error("the run at " + place_text(where) +
                      " was given a stream that is being captured, and runs cannot be captured in "
                      "a CUDA graph. Start it outside the capture.",
                  facts_at(error_kind::bad_argument, where));
    }
    // Equal handles prove nothing of other streams: one may have been destroyed, or be per thread.
    const bool at_home = stream == stream_ && stream != nullptr && stream != cudaStreamPerThread;
    if (!at_home || !last_run_at_home_) check(cudaStreamWaitEvent(stream, run_ended_.get()), where);
    if (must_clear_) {
      check(cudaMemsetAsync(state(), 0, cleared_bytes(pinned().layout), stream), where);
      check(cudaMemcpyAsync(&state()->layout, &pinned().layout, sizeof(workspace_layout),
                            cudaMemcpyHostToDevice, stream),
            where);
      must_clear_ = false;
      runs_begun_ = 0;
    }
    ++runs_begun_;
    last_run_at_home_ = at_home;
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
    throw_status(status, name_of(called), where,
                 "Check the kernel's shape, and that it is built for this GPU's architecture.");
  }

  void wait() { report(cudaEventSynchronize(run_ended_.get())); }

  /// Whether every run has ended.
  bool poll() {
    const cudaError_t status = cudaEventQuery(run_ended_.get());
    report(status == cudaErrorNotReady ? cudaSuccess : status);
    return status == cudaSuccess;
  }

 private:
  struct pinned_part {
    mailbox inbox;
    workspace_layout layout;  // Pinned, so that copying it to the device never blocks.
  };

  static std::size_t checked_size(std::size_t bytes, source_location where) {
    if (bytes >= min_workspace_bytes && bytes <= max_workspace_bytes) return bytes;
    throw error("the executor at " + place_text(where) + " asks for a workspace of " +
                    size_text(bytes) +
                    ". Set executor_options::workspace_bytes between 256 KiB and 1 TiB.",
                facts_at(error_kind::bad_argument, where));
  }

  [[nodiscard]] pinned_part& pinned() const { return *static_cast<pinned_part*>(pinned_.get()); }

  void report(cudaError_t status) {
    throw_any_fault(status);
    if (status != cudaSuccess) throw_status(status, "the run started", last_run_);
  }

  void throw_any_fault(cudaError_t stream_status) {
    volatile unsigned& posted = pinned().inbox.posted;
    if (posted == 0) return;
    std::atomic_thread_fence(std::memory_order_acquire);
    const fault_report report = pinned().inbox.fault;
    // The device posts nothing more until the workspace is cleared, so this cannot lose a fault.
    posted = 0;
    must_clear_ = true;
    if (stream_status != cudaSuccess) cudaGetLastError();
    const u64 runs_stopped =
        runs_begun_ > report.runs_before ? runs_begun_ - report.runs_before - 1 : 0;
    throw to_error(report, {workspace_bytes_, totals().peak_pages, runs_stopped, stream_status});
  }

  std::size_t workspace_bytes_;
  int device_ = 0;
  owned_device_memory workspace_;
  owned_pinned_memory pinned_;
  owned_event run_ended_;
  owned_stream own_stream_;
  cudaStream_t stream_ = nullptr;
  bool must_clear_ = true;
  bool last_run_at_home_ = false;
  u64 runs_begun_ = 0;  // Since the workspace was cleared.
  source_location last_run_;
};

}  // namespace cdp::detail
