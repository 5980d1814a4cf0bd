// The tasks of `spawn` and `then`: the crew, or one wide drain for a queue.
#pragma once

#include <cdp/detail/workers/child.cuh>
#include <cdp/detail/workers/crew_drain.cuh>

namespace cdp::detail {

// ptxas takes a function for a callee of each kernel that names it, or that has the address of a
// variable that leads to it. It would then refuse a kernel with tight launch bounds that queues a
// heavy body. It does not follow a pointer that is loaded by name. These are never written.

template <class Tag>
__device__ crew_drain drain_variable = &drain_in_crew<Tag>;

template <class Tag>
__device__ const crew_drain* drain_pointer = &drain_variable<Tag>;

template <class Tag>
struct body_type : queue_type {
  [[nodiscard]] __device__ __forceinline__ static crew_drain load_drain() {
    if constexpr (crew_runs_bodies) {
      return *in_global(drain_pointer<Tag>);
    } else {
      return nullptr;
    }
  }
};

template <class Body>
__device__ __forceinline__ auto body_queue_type(const origin& from, bool joins) {
  // A lambda nested in a host-written __device__ lambda cannot be a kernel's template argument,
  // but a local struct that names it can.
  struct tag {
    using type = Body;
  };
  body_type<tag> type{};
  type.kernel = kernel_address(&drain_wide<tag>);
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
