// What the scheduler asks of a kind of task, and the answers that most kinds give.
#pragma once

#include <cdp/detail/base/device_runtime.cuh>
#include <cdp/detail/workers/drain.cuh>
#include <cdp/detail/workers/primer.cuh>

namespace cdp::detail {

/// How the scheduler wants the running wave issued.
struct issue_settings {
  bool shuffles;
  bool is_awaited;  // By the leader, which then keeps part of a multiprocessor.
  unsigned shuffle_key;

  [[nodiscard]] __device__ shuffle order_of(unsigned count) const {
    return {shuffles ? count : 0, shuffle_key};
  }
};

/// Launch number `index` of those that a queue needs.
struct child_request {
  run_state* run;
  const workspace_layout& layout;
  const closed_queue& queue;
  unsigned index;
  const issue_settings& settings;
  kernel_set& unprimed;

  /// For a kind that takes a launch for each record.
  [[nodiscard]] __device__ const void* record() const {
    return record_address(run, layout.stack_pages, queue, index);
  }

  /// For `drain_parameters`. Its load delays the launch, so only for a queue that fills the GPU.
  [[nodiscard]] __device__ const void* only_record() const {
    const bool is_plain =
        queue.counter.records() == 1 && queue.launches == 1 && !settings.shuffles &&
        layout.trace == nullptr &&
        queue.items() * queue.type.block_threads > u64{resident_threads} * layout.multiprocessors;
    return is_plain ? record() : nullptr;
  }
};

/// A kind is given the plan of one thread of the queue's kernel, and changes what it needs to.
struct child_plan {
  cudaStream_t stream;
  child_grid child;  // With no kernel, nothing is launched.
  drain_parameters drain;
  origin call;  // That a fault names.

  /// If not 0, the grid is sized as a wide drain's, with at most so many items for each block.
  unsigned most_items_per_block;

  const void* users_parameters;  // In place of `drain`,
  unsigned users_parameter_bytes;
  bool needs_opt_in;  // with so much shared memory that a failed launch is laid to that.

  unsigned carve_out;              // That a primer should hold for it, or 0.
  bool ignores_variables = false;  // See `explain_refusal`.
};

/// A kind also has `plan(request, child_plan&)`, which returns a `problem`, and
/// `describe(request, trace_record&)`, for a record that already names the queue's first call.
struct usual_kind {
  /// Of the launch pool, for each launch.
  static constexpr unsigned pool_slots = 1;

  /// Whether it may be planned and launched while the wave before it runs.
  static constexpr bool may_follow_at_once = true;

  __device__ static unsigned launches(const closed_queue& /*queue*/) { return 1; }

  /// Adds the queue to a run's statistics.
  __device__ static void count(const closed_queue& /*queue*/, unsigned launches,
                               run_totals& totals) {
    totals.launches += launches;
  }

  /// Whether the crew should run it, if it has a drain and is narrow enough.
  __device__ static bool suits_crew(const closed_queue& /*queue*/) { return true; }

  __device__ static end_signal signal_of(const closed_queue& /*queue*/) { return end_signal::own; }
};

/// Of a verb whose calls are queued in tiles of a warp each.
template <traced_kind Traced, unsigned MostTilesPerWarp>
struct tiled_kind : usual_kind {
  __device__ static problem plan(const child_request& /*request*/, child_plan& plan) {
    plan.most_items_per_block = MostTilesPerWarp * wide_threads;
    return {};
  }

  /// The drain adds up the items.
  __device__ static void describe(const child_request& request, trace_record& child) {
    child.kind = Traced;
    child.calls = request.queue.counter.records();
  }
};

/// What the `status` of a launch means, if its plan has left out the kernel's `__shared__`
/// variables, since asking for those would delay every launch.
template <class = void>
__device__ __noinline__ problem explain_refusal(const void* kernel, unsigned shared_bytes,
                                                cudaError_t status) {
  const unsigned own = may_mean_full_pool(status) ? 0 : limits_of(kernel).static_shared_bytes;
  const bool is_crowded = shared_bytes <= max_block_shared_bytes && own != 0 &&
                          own + shared_bytes > max_block_shared_bytes;
  return is_crowded ? problem{cause::shared_variables, own} : as_problem(status);
}

/// For a child whose block is the user's choice.
__device__ inline problem fit_to_kernel(const child_request& request, const kernel_limits& limits,
                                        child_plan& plan) {
  if (limits.status != cudaSuccess) return as_problem(limits.status);
  const child_grid& child = plan.child;
  const unsigned threads = child.block_threads();
  if (threads > limits.most_threads) {
    return {cause::block_over_budget, threads, limits.most_threads};
  }
  plan.carve_out = carve_out_for(child, limits, request.layout);
  return {};
}

}  // namespace cdp::detail
