// Launching a batch of children, and waiting for a short one, which is sooner than a tail launch.
#pragma once

#include <cdp/detail/scheduler/issue.cuh>
#include <cdp/detail/scheduler/trace.cuh>

namespace cdp::detail {

/// CUDA does not promise that a child starts while its parent lives. So the workers have left, and
/// after this long the leader too hands over to a tail launch, which is always right.
constexpr u64 await_ns = 100'000;

/// Follows a traced child in its stream.
template <class = void>
static __global__ void mark_end(trace_record* traced) {
  traced->end = gpu_clock();
}

/// False after a fault. Static, as `mark_end` is.
template <class = void>
static __device__ __forceinline__ bool issue_child(scheduler_pass& pass,
                                                   const child_request& request) {
  traced_child traced{nullptr, false};
  if (pass.layout.trace != nullptr) traced = trace_launch(pass, request);
  // With no ordered stream to be had, the trace loses an end, and the run loses nothing.
  cudaStream_t stream = pass.stream;
  const bool is_followed =
      traced.needs_marker && (stream != cudaStreamFireAndForget || try_to_create(stream));
  const bool is_issued = issue(request, stream, traced.record,
                               [&](unsigned threads) { atomicAdd(&pass.threads_due, threads); });
  if (is_issued && is_followed) {
    launch_grid({kernel_address(&mark_end<>), 1, 1, 0}, stream,
                [&](void* buffer) { *static_cast<trace_record**>(buffer) = traced.record; });
  }
  if (stream != pass.stream) destroy_stream(stream);
  return is_issued;
}

/// For the whole block. False in a thread that has raised a fault.
template <class = void>
static __device__ bool issue_batch(run_state* run, scheduler_pass& pass) {
  if (threadIdx.x >= pass.issuers) return true;
  const shuffle order = pass.settings.order_of(static_cast<unsigned>(pass.state.wave_launches));
#pragma unroll 1
  for (u64 next = pass.batch_begin + threadIdx.x; next < pass.state.wave_issued;
       next += pass.issuers) {
    u64 index = pass.settings.shuffles ? order(static_cast<unsigned>(next)) : next;
    const closed_queue* queue = pass.wave;
#pragma unroll 1
    for (; index >= queue->launches; ++queue) index -= queue->launches;
    const auto launch = static_cast<unsigned>(index);
    if (!issue_child(pass, {run, pass.layout, *queue, launch, pass.settings})) return false;
  }
  return true;
}

/// For the first warp, after a barrier. Whether the batch has ended in time.
__device__ __forceinline__ bool await_batch(run_state* run, const scheduler_pass& pass) {
  const u64 start = gpu_clock();
  while (count_ended(run) != pass.threads_due) {
    if (full_warp().ballot(gpu_clock() - start > await_ns) != 0) return false;
  }
  clear_ended(run);
  return true;
}

}  // namespace cdp::detail
