// The order of an executor's runs, and the host's end of the fault channel.
// It launches no kernel, so it is plain C++.
#pragma once

#include <cdp/detail/cuda/host_launch.hpp>
#include <cdp/detail/executor/cancel_signal.hpp>
#include <cdp/detail/executor/trace_buffer.hpp>
#include <cdp/detail/executor/workspace.hpp>
#include <cdp/detail/support/profiler_range.hpp>
#include <chrono>
#include <cstdio>
#include <memory>
#include <thread>

namespace cdp::detail {

/// `driver` is as cudaDriverGetVersion gives it.
CDP_DETAIL_COLD inline void check_driver_can_capture(int driver, source_location where) {
  if (driver >= least_driver_for_graphs) return;
  throw_bad_argument("the run", where,
                     "is being captured in a CUDA graph, but the driver is for CUDA " +
                         version_text(driver) +
                         ", and tail launches in graphs need 12.8. Update the driver, or start the "
                         "run outside the capture.");
}

[[noreturn]] CDP_DETAIL_COLD inline void throw_in_capture(const char* call,
                                                          source_location last_run) {
  throw error(std::string(call) +
                  " was called while the executor's runs are being captured in a CUDA graph, and a "
                  "captured run does not start until the graph is launched. Call it before the "
                  "capture, or after cudaGraphLaunch. The capture is unharmed.",
              facts_at(error_kind::bad_argument, last_run));
}

[[noreturn]] CDP_DETAIL_COLD inline void throw_other_gpu(const char* subject, int given, int own,
                                                         source_location where) {
  throw_bad_argument(subject, where,
                     "was given a stream of GPU " + std::to_string(given) +
                         ", but the executor is on GPU " + std::to_string(own) +
                         ", which was current when it was made. Make an executor for each GPU.");
}

/// For a step that follows the root's launch. The root may have crashed already, and that is left
/// for the wait, as it would be a moment later.
inline cudaError_t unless_crashed(cudaError_t status) {
  return is_sticky(status) ? cudaSuccess : status;
}

using host_mailbox = basic_mailbox<std::atomic<unsigned>>;
static_assert(sizeof(std::atomic<unsigned>) == sizeof(unsigned) &&
              std::atomic<unsigned>::is_always_lock_free);

class run_channel {
 public:
  CDP_DETAIL_COLD run_channel(const executor_options& options, source_location where)
      : workspace_(options, where), trace_(options, where), layout_(workspace_.plan()) {
    const auto need = [where](cudaError_t status) { require_for_executor(status, where); };
    need(cudaHostAlloc(pinned_.out(), sizeof(mailbox), cudaHostAllocMapped));
    need(cudaEventCreateWithFlags(run_ended_.out(), cudaEventDisableTiming));
    // A blocking stream, so that set-up done in the default stream (as Thrust's is) comes first.
    if (!options.stream) need(cudaStreamCreate(own_stream_.out()));
    stream_ = options.stream.value_or(own_stream_.get());
    if (options.stream) check_gpu_of(stream_, "the executor", where);

    void* mapped = nullptr;
    need(cudaHostGetDevicePointer(&mapped, pinned_.get(), 0));
    int multiprocessors = 0;
    need(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device()));
    int most_shared = 0;
    need(cudaDeviceGetAttribute(&most_shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, device()));
    layout_.most_shared_bytes = most_shared;
    layout_.host = static_cast<mailbox*>(mapped);
    layout_.multiprocessors = multiprocessors;
    layout_.mode = {options.engine, options.strict};
    layout_.seed = options.seed;
    layout_.max_waves = options.max_waves.value_or(~u64{0});
    layout_.trace = trace_.log();
    inbox_ = new (pinned_.get()) host_mailbox{};
    cancel_ = std::make_unique<cancel_signal>(inbox().cancelled, run_ended_.get(), device());
    request_clearing();
  }

  run_channel(const run_channel&) = delete;
  run_channel& operator=(const run_channel&) = delete;

  /// Waits, because a run in flight still uses the memory. A fault cannot be thrown from here, but
  /// it must not pass in silence either, unless it is one that the caller asked for.
  CDP_DETAIL_COLD ~run_channel() {
    const device_scope scope(device(), std::nothrow);
    try {
      const cudaError_t status = await_runs();
      if (inbox().fault.found.what != cause::cancelled) throw_any_fault(status);
    } catch (const std::exception& fault) {
      std::fprintf(stderr, "cdpkit: an executor was destroyed before wait() could report: %s\n",
                   fault.what());
    }
  }

  [[nodiscard]] int device() const { return workspace_.device(); }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] run_state* state() const { return workspace_.state(); }
  [[nodiscard]] const workspace_layout& layout() const { return layout_; }
  [[nodiscard]] run_totals totals() const { return inbox().totals; }
  [[nodiscard]] trace_buffer& trace() { return trace_; }

  /// Whether a wait has thrown the failure of a kernel, which every later call would throw again.
  [[nodiscard]] bool has_reported_crash() const { return has_reported_crash_; }

  /// Of the run that has begun.
  [[nodiscard]] bool is_capturing() const { return is_capturing_; }

  /// Each program, and each target or source file, has a crew of its own. Whether `kernel` is
  /// neither of the last two.
  bool is_new_crew(const void* kernel) {
    if (kernel == crews_[0]) return false;
    return std::exchange(crews_[1], std::exchange(crews_[0], kernel)) != kernel;
  }

  /// Makes `stream` ready for a run's first kernel, and says whether that must be
  /// `reset_workspace`. `end_run` must follow, even if a launch fails.
  bool begin_run(cudaStream_t stream, source_location where) {
    if (stream != stream_) check_gpu_of(stream, "the run", where);
    is_capturing_ = is_being_captured(stream, "the run", where);
    // One signal serves all runs, so those that it is meant for must end before it is lowered.
    if (cancel_->is_up() && !is_capturing_) {
      finish_runs();
      cancel_->wait_for_stream();
    }
    is_synchronous_ = synchronizes_launches() && !is_capturing_;
    const cudaError_t earlier = is_synchronous_ ? cudaDeviceSynchronize() : cudaSuccess;
    throw_any_fault(earlier);
    require(earlier, "the run", where);
    last_run_ = where;

    if (is_capturing_) {
      int driver = 0;
      check(cudaDriverGetVersion(&driver), where);
      check_driver_can_capture(driver, where);
      // As an external event, so that each replay waits for whatever run came last before it.
      check(cudaStreamWaitEvent(stream, run_ended_.get(), cudaEventWaitExternal), where);
      has_graphs_ = true;
      cancel_->guard_replays(stream, where);
      capture_.follow(stream, where);
      return true;
    }
    // Equal handles prove nothing of other streams: one may have been destroyed, or be per thread.
    const bool at_home = stream == stream_ && stream != nullptr && stream != cudaStreamPerThread;
    if (!at_home || !last_run_at_home_ || has_graphs_) {
      check(cudaStreamWaitEvent(stream, run_ended_.get()), where);
    }
    last_run_at_home_ = at_home;
    ++runs_begun_;
    return std::exchange(must_reset_, false);
  }

  /// `status` is that of the run's launches.
  void end_run(cudaStream_t stream, cudaError_t status, verb called, source_location where) {
    const cudaError_t recorded = cudaEventRecordWithFlags(
        run_ended_.get(), stream, is_capturing_ ? cudaEventRecordExternal : cudaEventRecordDefault);
    if (status == cudaSuccess) status = unless_crashed(recorded);
    if (status == cudaSuccess) {
      launch_log::of_process().note(name_of(called), where);
      if (is_synchronous_) wait_for_culprit(called, where);
      return;
    }
    if (!is_capturing_) {
      // Earlier runs may yet fault, and their report must be taken before the workspace is cleared.
      const cudaError_t earlier = await_runs();
      --runs_begun_;
      throw_any_fault(earlier);
      request_clearing();
    }
    throw_required(status, name_of(called), where, launch_remedy);
  }

  void cancel() noexcept { cancel_->raise(); }

  void wait() {
    const profiler_range range("cdp::wait");
    const device_scope scope(device(), std::nothrow);
    check_not_capturing("wait");
    finish_runs();
  }

  /// Throws a fault only if the context is lost.
  void wait_without_taking_fault(const char* call) {
    check_not_capturing(call);
    const cudaError_t status = await_runs();
    if (status != cudaSuccess) report(status);
  }

  /// Whether a wait would return at once. It takes no fault.
  [[nodiscard]] bool is_idle() const {
    const beside_captures unrelated;
    const cudaError_t status = cudaEventQuery(run_ended_.get());
    ignore(status);
    return status != cudaErrorNotReady;
  }

  /// Whether every run has ended.
  bool poll(const char* call) {
    const device_scope scope(device(), std::nothrow);
    check_not_capturing(call);
    const beside_captures unrelated;
    const cudaError_t status = cudaEventQuery(run_ended_.get());
    if (status == cudaSuccess) cancel_->lower();
    report(status == cudaErrorNotReady ? cudaSuccess : status);
    return status == cudaSuccess;
  }

  /// In seconds as a double, in which no timeout overflows.
  bool wait_for(std::chrono::duration<double> timeout) {
    const profiler_range range("cdp::wait_for");
    using clock = std::chrono::steady_clock;
    constexpr std::chrono::duration<double> longest_nap = std::chrono::milliseconds(1);
    const clock::time_point start = clock::now();
    while (!poll("wait_for")) {
      const std::chrono::duration<double> waited = clock::now() - start;
      if (!(waited < timeout)) return false;
      // Naps in proportion keep a short run's end prompt, and a long wait cheap.
      if (waited > longest_nap) std::this_thread::sleep_for((std::min)(waited / 16, longest_nap));
    }
    return true;
  }

 private:
  [[nodiscard]] host_mailbox& inbox() const { return *inbox_; }

  /// CUDA's own error would come from the first launch, and be laid to its shape.
  void check_gpu_of(cudaStream_t stream, const char* subject, source_location where) const {
    const int other = device_of(stream, subject, where);
    if (other != device()) throw_other_gpu(subject, other, device(), where);
  }

  /// A wait there would seem to cover a run that has not started.
  void check_not_capturing(const char* call) const {
    if ((is_capturing_ && capture_.is_going_on()) || is_known_to_be_captured(own_stream_.get())) {
      throw_in_capture(call, last_run_);
    }
  }

  [[nodiscard]] cudaError_t await_runs() const {
    const beside_captures unrelated;
    return cudaEventSynchronize(run_ended_.get());
  }

  void finish_runs() {
    const cudaError_t status = await_runs();
    cancel_->lower();
    report(status);
  }

  void request_clearing() {
    inbox().must_clear.store(1);
    must_reset_ = true;
    runs_begun_ = 0;
  }

  void report(cudaError_t status) {
    if (status != cudaSuccess) has_reported_crash_ = true;
    throw_any_fault(status);
    require(status, "waiting for the run started", last_run_);
  }

  /// A fault names its own line, so one that is no crash is left for `wait`.
  void wait_for_culprit(verb called, source_location where) {
    const cudaError_t status = await_runs();
    if (status == cudaSuccess) return;
    has_reported_crash_ = true;
    throw_any_fault(status);
    throw_culprit(status, name_of(called), where);
  }

  void throw_any_fault(cudaError_t stream_status) {
    if (inbox().posted.load() != 0) throw_fault(stream_status);
  }

  [[noreturn]] CDP_DETAIL_COLD void throw_fault(cudaError_t stream_status) {
    const fault_report report = inbox().fault;
    const u64 runs_stopped =
        runs_begun_ > report.runs_reached ? runs_begun_ - report.runs_reached : 0;
    // The device posts nothing more until the workspace is cleared, so this cannot lose a fault.
    inbox().posted.store(0);
    request_clearing();
    if (stream_status != cudaSuccess) cudaGetLastError();
    fault_setting setting{{workspace_.bytes(), totals().peak_pages}, runs_stopped, stream_status};
    if (report.found.what == cause::workspace_full) {
      const beside_captures unrelated;
      workspace_facts known = setting.workspace;
      const cudaError_t status = cudaMemGetInfo(&known.gpu_free_bytes, &known.gpu_bytes);
      if (status == cudaSuccess) setting.workspace = known;
      ignore(status);
    }
    throw to_error(report, setting);
  }

  workspace workspace_;
  trace_buffer trace_;
  workspace_layout layout_;
  owned_pinned_memory pinned_;
  host_mailbox* inbox_ = nullptr;
  owned_event run_ended_;
  owned_stream own_stream_;
  std::unique_ptr<cancel_signal> cancel_;
  capture_watch capture_;
  cudaStream_t stream_ = nullptr;
  const void* crews_[2] = {};
  bool must_reset_ = false;
  bool is_capturing_ = false;
  bool is_synchronous_ = false;
  bool has_graphs_ = false;  // Whose replays the executor does not see.
  bool last_run_at_home_ = false;
  bool has_reported_crash_ = false;
  u64 runs_begun_ = 0;  // Since the workspace was cleared.
  source_location last_run_;
};

}  // namespace cdp::detail
