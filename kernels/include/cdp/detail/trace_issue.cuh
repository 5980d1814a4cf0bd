// The scheduler's part of a trace: a record for itself, and one for each child.
//
// Wide and resident drains mark their own ends. Any other child is followed in its stream by a
// kernel that does, unless it is alone. That includes block tasks: a thread that returns from one
// early must exit at once, or the rest of its block would wait for it at their next barrier.
//
// Nothing here is inlined, so that a run that is not traced does not fetch the code.
#pragma once

#include <cdp/detail/min_max.hpp>
#include <cdp/detail/wave_plan.cuh>

namespace cdp::detail {

template <class = void>
static __global__ void mark_end(trace_record* traced) {
  traced->end = gpu_clock();
}

/// For the whole block. It is left to the last warp, which closes no queue.
__device__ __noinline__ inline void trace_scheduler(const run_state* run, scheduler_step& step) {
  if (threadIdx.x >= scheduler_threads - warp_lanes) {
    const u64 start = gpu_clock();
    const lane_group warp{whole_warp};
    const u64 own_copies = run->shared_copies[this_lane()].count;
    if (warp.is_last()) step.traced = next_record(step.layout.trace);
    const u64 shared_copies = warp.inclusive_sum(own_copies);
    if (warp.is_last()) {
      step.traced->kind = traced_kind::scheduler;
      step.traced->start = start;
      step.traced->end = start;
      step.traced->items = shared_copies;
    }
  }
  // After a fault, no other barrier comes before the first warp writes the end.
  if (step.faulted) __syncthreads();
}

/// Says what launch `index` of `queue` is. A drain of copies or reductions adds up its own items.
__device__ inline void describe_child(run_state* run, const scheduler_step& step,
                                      const closed_queue& queue, unsigned index,
                                      trace_record& child) {
  const queue_type& type = queue.type;
  mark_call(&child, type.first_call);
  child.calls = 1;
  child.items = 0;
  if (uses_runtime(queue)) {
    child.kind = traced_kind::runtime_copy;
    child.items = transfer_bytes(type.kind, record_address(run, step.layout.ledger, queue, index));
  } else if (type.kind == task_kind::launch) {
    const auto* launch =
        static_cast<launch_record*>(record_address(run, step.layout.ledger, queue, index));
    mark_call(&child, launch->from);
    child.kind = traced_kind::launch;
    child.items = u64{launch->grid.x} * launch->grid.y * launch->grid.z;
  } else if (type.kind == task_kind::stream || type.kind == task_kind::cub) {
    child.kind = traced_kind::stream;
  } else if (type.kind == task_kind::blocks) {
    child.kind = traced_kind::blocks;
    child.calls = index == 0 ? queue.counter & slot_mask : 0;
    child.items = min_of(users_items(queue) - index * max_grid_blocks, max_grid_blocks);
  } else {
    child.kind = is_transfer(type.kind)   ? traced_kind::kernel_copy
                 : type.heavy_items       ? traced_kind::reduction
                 : step.settings.resident ? traced_kind::resident
                                          : traced_kind::wide;
    child.calls = queue.counter & slot_mask;
    child.items = users_items(queue);
  }
}

__device__ inline bool marks_own_end(traced_kind kind) {
  return kind == traced_kind::wide || kind == traced_kind::resident ||
         kind == traced_kind::reduction || kind == traced_kind::kernel_copy;
}

/// After a batch of one, what comes next starts when a marker would. That serves if it marks its
/// own start, as all the library's kernels do.
__device__ inline bool ends_as_next_starts(const scheduler_step& step) {
  if (step.state.wave_issued - step.batch_begin != 1 || step.ends_run) return false;
  if (!step.chains) return true;
  const closed_queue& next = step.wave[step.state.wave_queues];
  return next.type.kind != task_kind::launch && !uses_runtime(next);
}

/// Records a child that is about to be issued, and gives it an ordered stream if `mark_end` is to
/// follow it.
__device__ __noinline__ inline child_route begin_traced_child(run_state* run,
                                                              const scheduler_step& step,
                                                              const closed_queue& queue,
                                                              unsigned index) {
  trace_log* log = step.layout.trace;
  trace_record* traced = next_record(log);
  cudaStream_t stream = step.settings.stream;
  if (traced == log->records() + log->capacity) return {stream, traced, false};
  describe_child(run, step, queue, index, *traced);
  traced->wave = step.state.totals.waves;
  traced->base = step.state.stack_size - step.state.wave_queues;
  traced->joins = queue.type.joins;
  traced->body = nullptr;
  traced->end = 0;

  bool is_followed = !marks_own_end(traced->kind) && !ends_as_next_starts(step);
  if (is_followed && stream == cudaStreamFireAndForget &&
      cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess) {
    // The trace loses an end, and the run loses nothing.
    cudaGetLastError();
    stream = cudaStreamFireAndForget;
    is_followed = false;
  }
  traced->start = gpu_clock();
  return {stream, traced, is_followed};
}

template <class = void>
static __device__ __noinline__ void follow_traced_child(const scheduler_step& step,
                                                        child_route route) {
  launch_grid({reinterpret_cast<const void*>(&mark_end<>), 1, 1, 0}, route.stream,
              [&](void* buffer) { *static_cast<trace_record**>(buffer) = route.traced; });
  if (route.stream != step.settings.stream) cudaStreamDestroy(route.stream);
}

}  // namespace cdp::detail
