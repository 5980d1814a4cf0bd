// The tasks of `spawn` and `then`: the crew, or one wide drain for a queue.
#pragma once

#include <cdp/detail/workers/child.cuh>
#include <cdp/detail/workers/crew_drain.cuh>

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
  if constexpr (crew_runs_bodies) type.drain = &drain_in_crew<tag>;
  type.first_call = from;
  type.record_bytes = sizeof(body_record<Body>);
  type.kind = task_kind::body;
  type.takes_context = takes_context<Body>;
  type.joins = joins;
  return type;
}

struct body_kind : usual_kind {
  __device__ static void count(const closed_queue& queue, unsigned launches, run_totals& totals) {
    totals.launches += launches;
    totals.items += queue.items();
  }

  __device__ static problem plan(const child_request& /*request*/, child_plan& plan) {
    plan.most_items_per_block = max_items_per_block;
    return {};
  }

  __device__ static void describe(const child_request& request, trace_record& child) {
    child.kind = traced_kind::wide;
    child.calls = request.queue.counter.records();
    child.items = request.queue.items();
  }
};

}  // namespace cdp::detail
