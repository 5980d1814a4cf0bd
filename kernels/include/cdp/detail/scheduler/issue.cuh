// Starting one child, as its kind plans it.
#pragma once

#include <cdp/detail/workers/kinds.cuh>

namespace cdp::detail {

// A wide drain fills the GPU up to `max_rounds` times over, which evens out bodies of uneven cost,
// but only with blocks long enough that the search for their first record is a small part of them.
constexpr unsigned blocks_per_multiprocessor = 8;
constexpr u64 max_rounds = 8;
constexpr u64 items_per_round_block = 4096;

__device__ inline void size_wide_drain(const child_request& request, child_plan& plan) {
  const u64 items = request.queue.padded_items();
  // A block that had to wait for the leader's place would be a round of its own.
  const unsigned taken = request.settings.is_awaited && request.layout.multiprocessors > 1 ? 1 : 0;
  const u64 resident = u64{request.layout.multiprocessors - taken} * blocks_per_multiprocessor;
  const u64 rounds = min_of(items / (resident * items_per_round_block) + 1, max_rounds);
  const u64 even = round_up((items - 1) / (resident * rounds) + 1, wide_threads);
  const u64 least = round_up(items / max_grid_blocks + 1, wide_threads);
  plan.drain.items_per_block =
      static_cast<unsigned>(max_of(min_of(even, plan.most_items_per_block), least));
  plan.child.grid.x = static_cast<unsigned>((items - 1) / plan.drain.items_per_block + 1);
  plan.child.block.x = wide_threads;
  plan.drain.order = request.settings.order_of(plan.child.grid.x);
}

/// False after a fault. `traced` may be null. It calls `before_launch(blocks)` at the last moment.
template <class Notify>
__device__ __forceinline__ bool issue(const child_request& request, cudaStream_t stream,
                                      trace_record* traced, unsigned& may_prime,
                                      const Notify& before_launch) {
  const workspace_layout& layout = request.layout;
  const closed_queue& queue = request.queue;
  const queue_view view{layout.stack_pages + queue.first_page, queue.counter,
                        queue.type.unit_shift()};
  child_plan plan{stream,
                  {queue.type.kernel, 1, 1, 0},
                  {request.run, view, traced, 0, {}, 0, layout.mode, request.settings.is_awaited},
                  queue.type.first_call,
                  0,
                  nullptr,
                  0,
                  false,
                  0};
  problem found = with_kind(queue, [&](auto kind) { return decltype(kind)::plan(request, plan); });
  if (plan.most_items_per_block != 0) size_wide_drain(request, plan);
  if (found.what == cause::none && plan.child.kernel != nullptr) {
    if (plan.carve_out != 0 && atomicExch(&may_prime, 0U) != 0) {
      launch_primer(plan.carve_out, layout.multiprocessors);
    }
    const cudaError_t status = launch_grid(plan.child, stream, [&](void* buffer) {
      if (plan.users_parameters != nullptr) {
        copy_aligned(buffer, plan.users_parameters, plan.users_parameter_bytes);
      } else {
        *static_cast<drain_parameters*>(buffer) = plan.drain;
      }
      before_launch(plan.child.grid.x);
    });
    found = plan.needs_opt_in && status != cudaSuccess && !may_mean_full_pool(status)
                ? problem{cause::too_much_shared, plan.child.shared_bytes}
                : as_problem(status);
    if (rarely(status != cudaSuccess) && plan.ignores_variables) {
      found = explain_refusal(plan.child.kernel, plan.child.shared_bytes, status);
    }
  }
  return !raise_any(request.run, plan.call, found);
}

}  // namespace cdp::detail
