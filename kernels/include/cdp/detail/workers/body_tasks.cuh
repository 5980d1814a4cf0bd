// The tasks of `spawn` and `then`: one wide drain for a queue, or the resident kernel.
#pragma once

#include <cdp/detail/workers/child.cuh>
#include <cdp/detail/workers/resident.cuh>

namespace cdp::detail {

template <class Body>
__device__ __forceinline__ queue_type body_queue_type(const origin& from, bool joins) {
  // A lambda nested in a host-written __device__ lambda cannot be a kernel's template argument,
  // but a local struct that names it can.
  struct tag {
    using type = Body;
  };
  queue_type type{};
  type.kernel = kernel_address(&drain_wide<tag>);
  if constexpr (takes_context<Body>) {
    type.resident_kernel = cluster_kernel_address(&drain_resident<tag>);
  }
  type.first_call = from;
  type.record_bytes = sizeof(body_record<Body>);
  type.kind = task_kind::body;
  type.takes_context = takes_context<Body>;
  type.joins = joins;
  return type;
}

/// Whether a wave of this queue alone can start in the resident kernel.
__device__ inline bool is_narrow(const workspace_layout& layout, const closed_queue& queue) {
  return layout.allows_resident && queue.type.resident_kernel != nullptr &&
         queue.padded_items() <= narrow_items;
}

struct body_kind : usual_kind {
  __device__ static void count(const closed_queue& queue, unsigned launches, run_totals& totals) {
    totals.launches += launches;
    totals.items += queue.items();
  }

  __device__ static problem plan(const child_request& request, child_plan& plan) {
    if (!request.settings.resident) {
      plan.most_items_per_block = max_items_per_block;
      return {};
    }
    // It takes what threads its registers allow.
    plan.child = {request.queue.type.resident_kernel, resident_grid, max_resident_threads, 0};
    const kernel_limits limits = limits_of(plan.child.kernel);
    while (limits.status == cudaSuccess && plan.child.block.x > limits.most_threads) {
      plan.child.block.x /= 2;
    }
    return as_problem(limits.status);
  }

  __device__ static void describe(const child_request& request, trace_record& child) {
    child.kind = request.settings.resident ? traced_kind::resident : traced_kind::wide;
    child.calls = request.queue.counter.records();
    child.items = request.queue.items();
  }
};

}  // namespace cdp::detail
