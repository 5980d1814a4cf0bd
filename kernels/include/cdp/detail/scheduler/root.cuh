// The kernels that the host launches around the crew: the root, which is wave 0, and its
// frame.
#pragma once

#include <cdp/detail/base/device_runtime.cuh>
#include <cdp/detail/queue/held_fork.cuh>
#include <cdp/detail/workers/block_tasks.cuh>
#include <cdp/detail/workers/indexed.cuh>

namespace cdp::detail {

constexpr unsigned root_threads = 128;
constexpr unsigned reset_threads = 1024;

/// One item for each thread, with no loop, so that it needs no more registers than the body.
template <class Body>
__global__ void __launch_bounds__(root_threads)
    run_root(run_state* run, run_mode mode, u64 begin, u64 end, const Body body) {
  check_body<Body>();
  const u64 item = begin + u64{blockIdx.x} * root_threads + threadIdx.x;
  if (item < end) call_body(body, {run, mode}, item);
}

/// `Place` is what the body takes, unless that is a cdp::block: only the device can tell.
template <class Shape, class Place, class Body>
__global__ void __launch_bounds__(Shape::threads)
    run_root_blocks([[maybe_unused]] run_state* run, [[maybe_unused]] run_mode mode,
                    [[maybe_unused]] u64 begin, [[maybe_unused]] pair_shuffle order,
                    [[maybe_unused]] const block_call<Body> call) {
#if defined(__CUDA_ARCH__)
  const unsigned block = order(blockIdx.x);
  if (order.is_left_over(block)) return;
  if constexpr (takes_block<Body, Place>) {
    check_handle_body<Shape, Body>();
    __shared__ uint4 header[task_header_bytes(Shape::threads) / sizeof(uint4)];
    task_runner<Shape, task_end::exit> runner({run, mode}, block,
                                              reinterpret_cast<task_header*>(header),
                                              static_cast<char*>(dynamic_shared_memory()));
    runner.run(call, call.places(begin + block));
  } else if constexpr (std::is_same_v<Place, index>) {
    check_plain_blocks<Shape, indexed<Body>>();
    call_body(indexed<Body>{call.body, call.places}, {run, mode}, begin + block);
  } else {
    check_plain_blocks<Shape, Body>();
    call_body(call.body, {run, mode}, begin + block);
  }
#endif
}

/// After a root step: starts the fork that it holds as wave 1, or leaves it to the scheduler.
template <class = void>
__device__ __forceinline__ void release_held_fork(const task_site& site, const held_fork& held) {
  run_state* run = site.run;
  const crew_desk& desk = site.desk();
  // All the loads at once.
  const unsigned obstacles =
      desk.needs_scheduler | desk.calls.made[0].head.fill.word | run->faulted | held.cancelled;
  if (obstacles != 0 || gpu_clock() >= held.next_poll) return queue_held_fork(site, held);

  const child_grid child{held.type.kernel, held.blocks, held.type.block_threads, 0};
  prime(child, run->layout, site.desk().calls.unprimed);
  const cudaError_t status = launch_grid(child, cudaStreamFireAndForget, [&](void* buffer) {
    *static_cast<drain_parameters*>(buffer) = {run,       {},    nullptr,         0, {}, 0,
                                               site.mode, false, run->held.record};
  });
  run_totals& totals = run->schedule.totals;
  totals.waves = totals.launches = 1;
  totals.items = held.blocks;
  run->handed.next_poll = held.next_poll;
  raise_any(site, held.type.first_call, as_problem(status));
}

/// Its calls can be direct, and if they all are, the leader starts on them with no scheduler.
/// `cancel` is as in `held_fork`.
template <class Step>
__global__ void run_root_step([[maybe_unused]] run_state* run, [[maybe_unused]] run_mode mode,
                              [[maybe_unused]] const unsigned* cancel,
                              [[maybe_unused]] const Step step) {
  check_storable<Step>();
#if defined(__CUDA_ARCH__)
  held_fork held{};
  held.cancel = cancel;
  const task_site site{run, mode, task_place::root_step, 0, &held};
  crew_desk& desk = site.desk();
  desk.takes_calls = !mode.strict;
  desk.needs_scheduler = 0;
  desk.calls.offer_results(0);
  call_body(as_body(step), site, 0);
  if (held.blocks != 0) {
    release_held_fork(site, held);
  } else if (cancel != nullptr && load_fresh(cancel) == 0) {
    // The host is still launching the crew, so here the question costs nothing.
    run->handed.next_poll = gpu_clock() + poll_interval_ns;
  }
#endif
}

/// Clears the first `bytes` of the workspace, if the host has asked for that. It is a kernel, and
/// asks when it runs, so that a graph can be replayed after a fault. Static, as `run_crew` is.
template <class = void>
static __global__ void __launch_bounds__(reset_threads)
    reset_workspace(run_state* const __grid_constant__ run, const workspace_layout layout,
                    std::size_t bytes, bool is_replay) {
  const bool leads = threadIdx.x == 0;
  if (__syncthreads_or(leads && load_fresh(&layout.host->must_clear) != 0) != 0) {
    for (std::size_t i = threadIdx.x; i < bytes / sizeof(uint4); i += reset_threads) {
      reinterpret_cast<uint4*>(run)[i] = {};
    }
    __syncthreads();
    if (leads) {
      run->layout = layout;
      run->layout.parameter_skew =
          parameters_start(static_cast<const void*>(&run)) % max_parameter_alignment;
      run->layout.stack_top = stack_pointer();
      run->handed.desk.usual_slices = untimed_slices(layout.multiprocessors);
      layout.host->must_clear = 0;
    }
  }
  if (leads) run->runs.is_replay = is_replay;
}

/// Comes before the root of a strict run. All that the last run allocated is within its peak, from
/// the bottom of the heap.
template <class = void>
static __global__ void __launch_bounds__(reset_threads) poison_allocations(run_state* run) {
  __shared__ u64 pages;
  const workspace_layout& layout = run->layout;
  if (threadIdx.x == 0) pages = min_of(layout.host->totals.peak_pages, layout.pool_pages);
  __syncthreads();
  poison_cells(run, layout.first_cell, pages * page_cells, blockIdx.x * reset_threads + threadIdx.x,
               gridDim.x * reset_threads);
}

/// Comes right before the root of a traced run, whose end is the start of the first scheduler.
template <class = void>
static __global__ void trace_root(run_state* run, trace_record root) {
  trace_record* traced = next_record(run->layout.trace);
  root.start = gpu_clock();
  *traced = root;
}

/// Ends a captured run. Work that follows a graph does not wait for the children of its last
/// kernel.
template <class = void>
static __global__ void end_captured_run(run_state* /*run*/) {}

}  // namespace cdp::detail
