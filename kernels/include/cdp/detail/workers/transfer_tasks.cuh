// Queued copies and fills: a call of the device runtime for each, or one wide drain for all. A
// queue's `greatest_need` is 1 if a record needs the drain.
#pragma once

#include <cdp/detail/workers/child.cuh>
#include <cdp/detail/workers/runtime_limits.cuh>

namespace cdp::detail {

__device__ __forceinline__ cudaError_t give_to_runtime(const copy_span& span, cudaStream_t stream) {
  return runtime_copy(span.destination, span.source, span.bytes, stream);
}

__device__ __forceinline__ cudaError_t give_to_runtime(const fill_span& span, cudaStream_t stream) {
  return runtime_zero(span.destination, span.bytes, stream);
}

__device__ __forceinline__ cudaError_t give_to_runtime(const pitched<copy_span>& rows,
                                                       cudaStream_t stream) {
  const copy_span& row = rows.first_row;
  return runtime_copy_rows(row.destination, rows.destination_pitch, row.source, rows.source_pitch,
                           row.bytes, rows.rows, stream);
}

__device__ __forceinline__ cudaError_t give_to_runtime(const pitched<fill_span>& rows,
                                                       cudaStream_t stream) {
  const fill_span& row = rows.first_row;
  return runtime_zero_rows(row.destination, rows.destination_pitch, row.bytes, rows.rows, stream);
}

struct transfer_kind : usual_kind {
  __device__ static unsigned launches(const closed_queue& queue) {
    return uses_runtime(queue) ? queue.counter.records() : 1;
  }

  __device__ static void count(const closed_queue& queue, unsigned launches, run_totals& totals) {
    if (uses_runtime(queue)) {
      totals.runtime_copies += launches;
    } else {
      totals.launches += launches;
      totals.kernel_copies += queue.counter.records();
    }
  }

  __device__ static bool suits_crew(const closed_queue& queue) { return !uses_runtime(queue); }

  __device__ static end_signal signal_of(const closed_queue& queue) {
    return uses_runtime(queue) ? end_signal::none : end_signal::own;
  }

  __device__ static problem plan(const child_request& request, child_plan& plan) {
    if (!uses_runtime(request.queue)) {
      // An item moves enough that short blocks pay.
      plan.most_items_per_block = request.queue.type.tiled ? 1024 : 2048;
      return {};
    }
    plan.child.kernel = nullptr;
    return as_problem(
        with_span(request, [&](const auto& span) { return give_to_runtime(span, plan.stream); }));
  }

  /// A drain adds up the bytes itself.
  __device__ static void describe(const child_request& request, trace_record& child) {
    if (uses_runtime(request.queue)) {
      child.kind = traced_kind::runtime_copy;
      child.items = with_span(request, [](const auto& span) { return span.traced_amount(); });
    } else {
      child.kind = traced_kind::kernel_copy;
      child.calls = request.queue.counter.records();
    }
  }

 private:
  __device__ static bool uses_runtime(const closed_queue& queue) {
    const copy_engine engine = queue.type.engine;
    if (engine != copy_engine::automatic) return engine == copy_engine::runtime;
    return queue.greatest_need == 0 && queue.counter.records() <= few_transfers &&
           queue.padded_items() * chunk_bytes <= most_runtime_bytes;
  }

  template <class Span>
  __device__ static const Span& span_at(const void* record) {
    return reinterpret_cast<const Span&>(static_cast<const body_record<Span>*>(record)->body);
  }

  /// For a record that the runtime can take.
  template <class Use>
  __device__ static typename callable<void, Use, copy_span>::result with_span(
      const child_request& request, const Use& use) {
    const void* record = request.record();
    const task_kind kind = request.queue.type.kind;
    if (kind == task_kind::copy) return use(span_at<copy_span>(record));
    if (kind == task_kind::fill) return use(span_at<fill_span>(record));
    if (kind == task_kind::copy_2d) return use(span_at<pitched<copy_span>>(record));
    return use(span_at<pitched<fill_span>>(record));
  }
};

}  // namespace cdp::detail
