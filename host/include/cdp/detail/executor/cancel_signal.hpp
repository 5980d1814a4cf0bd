// The word that stops an executor's runs. It must be up for every run that was started before a
// cancel, and down for every later one.
//
// The host lowers it once it has seen those runs end, and before it starts another. But it does not
// see a graph's replays. So once a run has been captured, each cancel is lowered by a stream
// instead, behind the runs that it is for, and every replay waits for that stream.
#pragma once

#include <atomic>
#include <cdp/detail/cuda/capture.hpp>

namespace cdp::detail {

class cancel_signal {
 public:
  /// `word` and `run_ended` must outlive this.
  cancel_signal(std::atomic<unsigned>& word, cudaEvent_t run_ended, int device)
      : word_(&word), run_ended_(run_ended), device_(device) {}
  cancel_signal(const cancel_signal&) = delete;
  cancel_signal& operator=(const cancel_signal&) = delete;
  ~cancel_signal() { wait_for_stream(); }

  [[nodiscard]] bool is_up() const { return word_->load() != 0; }

  /// From any thread.
  void raise() noexcept {
    word_->fetch_or(for_host);
    if (has_replays_) hand_to_stream();
  }

  /// Once every run has ended.
  void lower() noexcept { word_->fetch_and(~for_host); }

  void wait_for_stream() const noexcept {
    if (!has_replays_) return;
    const device_scope scope(device_, std::nothrow);
    const beside_captures unrelated;
    ignore(cudaStreamSynchronize(stream_.get()));
  }

  /// Makes each replay of what `captured` records wait until earlier cancels are down.
  CDP_DETAIL_COLD void guard_replays(cudaStream_t captured, source_location where) {
    if (!has_replays_) {
      check(cudaEventCreateWithFlags(lowered_.out(), cudaEventDisableTiming), where);
      check(cudaStreamCreateWithFlags(stream_.out(), cudaStreamNonBlocking), where);
      has_replays_ = true;
    }
    if ((word_->load() & for_host) != 0) hand_to_stream();
    check(cudaStreamWaitEvent(captured, lowered_.get(), cudaEventWaitExternal), where);
  }

 private:
  static constexpr unsigned for_host = 1;
  static constexpr unsigned for_stream = 2;  // And up: they are counted, as each has its own end.

  static void CUDART_CB end_one(void* word) {
    static_cast<std::atomic<unsigned>*>(word)->fetch_sub(for_stream);
  }

  /// If CUDA refuses, the cancel is left for the host to lower.
  CDP_DETAIL_COLD void hand_to_stream() noexcept {
    const device_scope scope(device_, std::nothrow);
    const beside_captures unrelated;
    word_->fetch_add(for_stream);
    cudaError_t status = cudaStreamWaitEvent(stream_.get(), run_ended_, 0);
    if (status == cudaSuccess) status = cudaLaunchHostFunc(stream_.get(), end_one, word_);
    if (status == cudaSuccess) {
      lower();
      status = cudaEventRecord(lowered_.get(), stream_.get());
    } else {
      word_->fetch_sub(for_stream);
    }
    ignore(status);
  }

  std::atomic<unsigned>* word_;
  cudaEvent_t run_ended_;
  int device_;
  owned_event lowered_;
  owned_stream stream_;
  std::atomic<bool> has_replays_{false};  // Set after the two above.
};

}  // namespace cdp::detail
