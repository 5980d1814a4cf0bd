// The path of `with_stream` and `run_cub`.
#pragma once

#include <cdp/detail/verbs/strict.cuh>
#include <cdp/detail/workers/stream_tasks.cuh>

namespace cdp::detail {

template <class Call>
__device__ __forceinline__ void enqueue_stream_call(const task_site& site, const Call& call) {
  check_storable<decltype(call.function)>();
  if (raise_any(site, call.from, check_captures(site, call.function))) return;
  struct tag {
    using type = Call;
  };
  queue_type type{};
  type.kernel = kernel_address(&make_stream_call<tag>);
  type.first_call = call.from;
  type.record_bytes = sizeof(body_record<Call>);
  type.kind = Call::kind;
  type.takes_context = true;  // It can fault, so a scheduler must follow it.
  write_record(append(site, type, 1U), 0, call);
}

}  // namespace cdp::detail
