// The scheduler's part of a trace: a record for itself, and one for each child.
//
// Wide and resident drains mark their own ends. Any other child is followed in its stream by a
// kernel that does, unless it is alone. That includes block tasks: a thread that returns from one
// early must exit at once, or the rest of its block would wait for it at their next barrier.
//
// The work is not inlined, so that a run that is not traced does not fetch the code.
#pragma once

#include <cdp/detail/report/warp_copies.cuh>
#include <cdp/detail/scheduler/pass.cuh>

namespace cdp::detail {

template <class = void>
static __global__ void mark_end(trace_record* traced) {
  traced->end = gpu_clock();
}

/// For the whole block. It is left to the last warp, which closes no queue.
__device__ __noinline__ inline void record_pass(run_state* run, scheduler_pass& pass) {
  if (threadIdx.x >= scheduler_threads - warp_lanes) {
    const u64 start = gpu_clock();
    const lane_group warp = full_warp();
    const u64 own_copies = warp_copies_part(run);
    if (warp.is_last()) pass.traced = next_record(pass.layout.trace);
    const u64 warp_copies = warp.inclusive_sum(own_copies);
    if (warp.is_last()) {
      pass.traced->kind = traced_kind::scheduler;
      pass.traced->start = start;
      pass.traced->end = start;
      pass.traced->items = warp_copies;
    }
  }
  // After a fault, no other barrier comes before the first warp writes the end.
  if (pass.faulted) __syncthreads();
}

__device__ __forceinline__ void begin_pass_trace(run_state* run, scheduler_pass& pass) {
  if (pass.layout.trace != nullptr) record_pass(run, pass);
}

/// For the first warp.
__device__ __forceinline__ void end_pass_trace(const scheduler_pass& pass) {
  if (pass.layout.trace != nullptr && threadIdx.x == warp_lanes - 1) pass.traced->end = gpu_clock();
}

/// Of the launch pool, for each child: its stream, and the kernel that marks its end.
__device__ inline unsigned trace_slots(const workspace_layout& layout) {
  return layout.trace != nullptr ? 2 : 0;
}

/// What a trace changes for one child.
struct child_route {
  cudaStream_t stream;
  trace_record* traced;
  bool is_followed;  // By a kernel that marks its end.
};

__device__ inline bool marks_own_end(traced_kind kind) {
  return kind == traced_kind::wide || kind == traced_kind::resident ||
         kind == traced_kind::reduction || kind == traced_kind::kernel_copy;
}

/// After a batch of one, what comes next starts when a marker would. That serves if it marks its
/// own start, as all the library's kernels do.
__device__ inline bool ends_as_next_starts(const scheduler_pass& pass) {
  if (pass.state.wave_issued - pass.batch_begin != 1 || pass.ends_run) return false;
  if (!pass.chains) return true;
  const closed_queue& next = pass.wave[pass.state.wave_queues];
  return with_kind(next, [&](auto kind) { return decltype(kind)::marks_own_start(next); });
}

/// Records a child that is about to be issued, and gives it an ordered stream if `mark_end` is to
/// follow it.
__device__ __noinline__ inline child_route record_child(run_state* run, const scheduler_pass& pass,
                                                        const closed_queue& queue, unsigned index) {
  trace_log* log = pass.layout.trace;
  trace_record* traced = next_record(log);
  cudaStream_t stream = pass.stream;
  if (traced == log->records() + log->capacity) return {stream, traced, false};
  mark_call(traced, queue.type.first_call);
  traced->calls = 1;
  traced->items = 0;
  const child_request request{run, pass.layout, queue, index, pass.settings};
  with_kind(queue, [&](auto kind) { decltype(kind)::describe(request, *traced); });
  traced->wave = pass.state.totals.waves;
  traced->base = pass.state.stack_size - pass.state.wave_queues;
  traced->joins = queue.type.joins;
  traced->body = nullptr;
  traced->end = 0;

  // With no stream to be had, the trace loses an end, and the run loses nothing.
  const bool is_followed = !marks_own_end(traced->kind) && !ends_as_next_starts(pass) &&
                           (stream != cudaStreamFireAndForget || try_to_create(stream));
  traced->start = gpu_clock();
  return {stream, traced, is_followed};
}

template <class = void>
static __device__ __noinline__ void follow_traced_child(const scheduler_pass& pass,
                                                        child_route route) {
  launch_grid({kernel_address(&mark_end<>), 1, 1, 0}, route.stream,
              [&](void* buffer) { *static_cast<trace_record**>(buffer) = route.traced; });
  if (route.stream != pass.stream) destroy_stream(route.stream);
}

/// Calls `issue(stream, traced)` for launch `index` of `queue`, and returns its result. Static, as
/// `mark_end` is.
template <class Issue>
static __device__ __forceinline__ bool with_child_trace(run_state* run, const scheduler_pass& pass,
                                                        const closed_queue& queue, unsigned index,
                                                        const Issue& issue) {
  child_route route{pass.stream, nullptr, false};
  if (pass.layout.trace != nullptr) route = record_child(run, pass, queue, index);
  if (!issue(route.stream, route.traced)) return false;
  if (route.is_followed) follow_traced_child(pass, route);
  return true;
}

}  // namespace cdp::detail
