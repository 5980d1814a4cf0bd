// The path of `explore` and `recurse`: each tree is a record in the queue for its type.
#pragma once

#include <cdp/detail/queue/append.cuh>
#include <cdp/detail/tree/drain.cuh>
#include <cdp/detail/tree/joins.cuh>
#include <cdp/detail/tree/totals.cuh>
#include <cdp/detail/verbs/checks.cuh>

namespace cdp::detail {

/// `found` is what is wrong with the call's other arguments.
template <class Verb, class... Rest>
__device__ __forceinline__ void enqueue_tree(const task_site& site, const origin& from,
                                             problem found, decltype(Verb::record::out) out,
                                             const typename Verb::task& root, const Rest&... rest) {
  if (found.what == cause::none) found = check_captures(site, root);
  if (found.what == cause::none) {
    found = check_pointer(out, destination_operand, pointer_use::written);
  }
  if (raise_any(site, from, found)) return;

  struct tag {  // See `body_queue_type`.
    using type = Verb;
  };
  using record = typename Verb::record;
  queue_type type{};
  type.kernel = kernel_address(&drain_trees<tag>);
  type.first_call = from;
  type.record_bytes = sizeof(record);
  type.kind = task_kind::tree;
  type.takes_context = true;  // A task can fault, so a scheduler must follow it.
  auto* made = static_cast<record*>(append(site, type, 1U).record);
  if (made == nullptr) return;
  static_assert(tree_block_warps * warp_shared_bytes<Verb>() <= max_block_shared_bytes / 2);
  *made = {
      {{warp_shared_bytes<Verb>(), Verb::stack::home_cells, Verb::level_bytes, Verb::stripe_bytes},
       0,
       holds_value},
      out,
      body_words<typename Verb::task>::of(root),
      body_words<Rest>::of(rest)...};
}

template <class Task, class Op, class T>
__device__ __forceinline__ void fork_exploration([[maybe_unused]] const task_site& site,
                                                 [[maybe_unused]] const Task& root,
                                                 [[maybe_unused]] const Op& op,
                                                 [[maybe_unused]] const T& init,
                                                 [[maybe_unused]] T* out,
                                                 [[maybe_unused]] const origin& from) {
#if defined(__CUDA_ARCH__)
  static_assert(!has_join<Task>,
                "cdpkit: explore would never call this task's join; use recurse, or remove it.");
  constexpr bool combines = std::is_trivially_copyable_v<Op> && sizeof(Op) <= max_body_bytes &&
                            callable_with<Op, const T&, const T&>;
  static_assert(combines,
                "cdpkit: explore's op must be trivially copyable, at most 256 bytes, and callable "
                "on a const object as op(a, b); give it two of the tree's values.");
  if constexpr (is_valid_task<Task, T>() && !has_join<Task> && combines) {
    enqueue_tree<explorer<Task, T, Op>>(site, from, check_captures(site, op), out, root, op, init);
  }
#endif
}

template <class Task, class T>
__device__ __forceinline__ void fork_recursion([[maybe_unused]] const task_site& site,
                                               [[maybe_unused]] const Task& root,
                                               [[maybe_unused]] T* out,
                                               [[maybe_unused]] const origin& from) {
#if defined(__CUDA_ARCH__)
  if constexpr (is_valid_task<Task, value_of<Task>>()) {
    static_assert(has_join<Task>,
                  "cdpkit: recurse needs the task's member T join(T own, cdp::results<T> children) "
                  "const, where T is what the task returns; without one, use explore.");
    if constexpr (has_join<Task>) enqueue_tree<joiner<Task, T>>(site, from, problem(), out, root);
  }
#endif
}

// The roots of runs that are one tree.

template <class Task, class Op, class T>
__global__ void explore_root(run_state* run, run_mode mode, origin from, const Task root,
                             const Op op, const T init, T* out) {
  fork_exploration({run, mode}, root, op, init, out, from);
}

template <class Task, class T>
__global__ void recurse_root(run_state* run, run_mode mode, origin from, const Task root, T* out) {
  fork_recursion({run, mode}, root, out, from);
}

}  // namespace cdp::detail
