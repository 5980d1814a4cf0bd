// The tasks of `spawn_blocks` and `then_blocks`: a queue whose items are whole blocks. They are one
// grid, so all get the shared memory that the greediest asks for, which is the queue's
// `greatest_need`.
#pragma once

#include <cdp/detail/workers/child.cuh>

namespace cdp::detail {

template <unsigned Threads>
__host__ __device__ constexpr void check_block_threads() {
  static_assert(
      Threads >= 1 && Threads <= 1024,
      "cdpkit: a block must have from 1 to 1024 threads; give each thread several items.");
}

/// `Tag::type` is the body; see `body_queue_type`.
template <class Tag, unsigned Threads>
__global__ void __launch_bounds__(Threads) drain_blocks(const drain_parameters parameters) {
  using body = typename Tag::type;
  run_state* run = parameters.run;
  const queue_view& queue = parameters.queue;
  if (parameters.traced != nullptr && blockIdx.x == 0 && threadIdx.x == 0) {
    mark_start<body>(parameters.traced);
  }
  const pair_shuffle order{parameters.order.count, parameters.order.key};
  const unsigned block = order(blockIdx.x);
  if (order.is_left_over(block)) return;
  const u64 item = parameters.first + block;

  // Every record has an item, which bounds the search, and ends it where each has just one.
  const u64 spare = queue.items() - queue.records();
  auto low = static_cast<unsigned>(item > spare ? item - spare : 0);
  auto high = static_cast<unsigned>(min_of(item, u64{queue.records() - 1}));
#pragma unroll 1
  while (low < high) {
    const unsigned middle = high - (high - low) / 2;
    if (queue.first_item_of<body>(run, middle) <= item) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  const body_record<body> record = queue.record<body>(run, low);
  call_body(record.body.value(), parameters.site(), item - queue.first_item(record.header));
}

struct blocks_kind : usual_kind {
  /// It can neither report nor mark its own end: a thread that returns from a body early must exit
  /// at once, or the rest of its warp would wait for it at their next barrier. With any code after
  /// the body, ptxas holds it until that whole warp is there.
  __device__ static end_signal signal_of(const closed_queue& /*queue*/) {
    return end_signal::marker;
  }

  __device__ static unsigned launches(const closed_queue& queue) {
    return (queue.items() - 1) / max_grid_blocks + 1;
  }

  __device__ static void count(const closed_queue& queue, unsigned launches, run_totals& totals) {
    totals.launches += launches;
    totals.items += queue.items();
  }

  __device__ static problem plan(const child_request& request, child_plan& plan) {
    const unsigned blocks = blocks_of(request);
    plan.drain.first = request.index * max_grid_blocks;
    plan.drain.order = request.settings.order_of(blocks);
    plan.child.grid.x = max_of(blocks, pair_shuffle{plan.drain.order.count, 0}.blocks());
    plan.child.block.x = request.queue.type.block_threads;
    plan.child.shared_bytes = request.queue.greatest_need;
    if (plan.child.shared_bytes == 0) return {};
    const kernel_limits limits = limits_of(plan.child.kernel);
    if (limits.status == cudaSuccess &&
        limits.static_shared_bytes + plan.child.shared_bytes > max_block_shared_bytes) {
      return {cause::too_much_block_shared, plan.child.shared_bytes};
    }
    return check_threads(plan.child, limits);
  }

  __device__ static void describe(const child_request& request, trace_record& child) {
    child.kind = traced_kind::blocks;
    child.calls = request.index == 0 ? request.queue.counter.records() : 0;
    child.items = blocks_of(request);
  }

 private:
  __device__ static unsigned blocks_of(const child_request& request) {
    return min_of(request.queue.items() - request.index * max_grid_blocks, max_grid_blocks);
  }
};

}  // namespace cdp::detail
