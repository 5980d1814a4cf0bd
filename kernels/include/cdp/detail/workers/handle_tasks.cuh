// Block tasks that take a cdp::block. A queue's units are tasks, and its `greatest_need` is shared
// memory.
#pragma once

#include <cdp/detail/workers/block_tasks.cuh>
#include <cdp/detail/workers/handle_drain.cuh>

namespace cdp::detail {

// As in body_tasks.cuh.

template <class Tag, class Shape>
__device__ handle_drain<signature_for<Shape::threads>> handle_variable =
    &drain_handles_apart<Tag, Shape>;

template <class Tag, class Shape>
__device__ const handle_drain<signature_for<Shape::threads>>* handle_pointer =
    &handle_variable<Tag, Shape>;

template <class Tag, class Shape>
struct handle_type : queue_type {
  [[nodiscard]] __device__ __forceinline__ static crew_drain load_drain() {
    if constexpr (crew_runs_bodies) {
      return reinterpret_cast<crew_drain>(
          reinterpret_cast<void (*)()>(*in_global(handle_pointer<Tag, Shape>)));
    } else {
      return nullptr;
    }
  }
};

__host__ __device__ constexpr bool needs_opt_in(unsigned threads, unsigned shared_bytes) {
  return row_bytes_for(threads, shared_bytes) > max_block_shared_bytes;
}

/// If not, its drain stands in as its key.
__device__ __forceinline__ bool has_own_kernel(const queue_type& type) {
  return type.kernel != reinterpret_cast<const void*>(type.drain);
}

/// A launch takes the same tasks as one of plain blocks would.
struct handles_kind : blocks_kind {
  __device__ static bool suits_crew(const closed_queue& queue) {
    return fits_crew(queue.type.block_threads, queue.greatest_need);
  }

  __device__ static problem plan(const child_request& request, child_plan& plan) {
    const closed_queue& queue = request.queue;
    const unsigned threads = queue.type.block_threads;
    if (needs_opt_in(threads, queue.greatest_need) || !has_own_kernel(queue.type)) {
      return plan_large(request, plan);
    }
    lay_out_rows(request, tasks_per_row(threads), plan);
    plan.ignores_variables = true;
    if (threads <= crew_threads) pad_for_carve_out(plan.child, request.layout.multiprocessors);
    plan.carve_out = find_carve_out(plan.child, request.layout, request.unprimed);
    return {};
  }

 private:
  __device__ static void lay_out_rows(const child_request& request, unsigned per_row,
                                      child_plan& plan) {
    const unsigned threads = request.queue.type.block_threads;
    plan.drain.first = request.index * max_grid_blocks / per_row;
    plan.drain.slot_bytes = slot_bytes_for(threads, request.queue.greatest_need);
    plan.drain.only_record = request.only_record();
    plan.child.grid.x = (blocks_of(request) - 1) / per_row + 1;
    plan.child.block.x = per_row * threads;
    plan.child.shared_bytes = per_row * plan.drain.slot_bytes;
    plan.drain.order = request.settings.order_of(plan.child.grid.x);
  }

  /// A template, so that only a file with a scheduler compiles the kernels that it names.
  template <class Narrow = crew_signature, class Wide = wide_signature>
  __device__ static problem plan_large(const child_request& request, child_plan& plan) {
    const closed_queue& queue = request.queue;
    const unsigned threads = queue.type.block_threads;
    if (queue.type.drain == nullptr) return {cause::too_much_block_shared, queue.greatest_need};
    plan.child.kernel = threads <= crew_threads ? kernel_address(&drain_large_handles<Narrow>)
                                                : kernel_address(&drain_large_handles<Wide>);
    plan.drain.drain = queue.type.drain;
    const kernel_limits limits = limits_of(plan.child.kernel);
    if (limits.status != cudaSuccess) return as_problem(limits.status);
    const unsigned room = request.layout.most_shared_bytes - limits.static_shared_bytes;
    const unsigned slot_bytes = slot_bytes_for(threads, queue.greatest_need);
    if (slot_bytes > room) {
      return {cause::over_card_shared, queue.greatest_need, room - task_header_bytes(threads)};
    }
    unsigned per_row = tasks_per_row(threads);
    while (per_row * slot_bytes > room) per_row /= 2;
    lay_out_rows(request, per_row, plan);
    return fit_to_kernel(request, limits, plan);
  }
};

}  // namespace cdp::detail
