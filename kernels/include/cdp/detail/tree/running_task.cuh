// The members of cdp::branch.
#pragma once

#include <cdp/detail/memory/arena.cuh>
#include <cdp/detail/memory/input.cuh>
#include <cdp/detail/tree/stack.cuh>
#include <cdp/detail/tree/tasks.cuh>

namespace cdp::detail {

/// A tag of `explore` is its tree's slot in the queue. One of `recurse` is a `result_place`.
template <class Task>
using stack_for = task_stack<Task, std::conditional_t<has_join<Task>, u64, unsigned>>;

/// What each record of trees starts with.
struct tree_head {
  tree_sizes sizes;
  unsigned is_stopped;
  unsigned lock;  // See totals.cuh.
};

/// A queue of trees, for one of the warps that run it.
struct forest {
  task_site site;
  tree_board* board;
  const unsigned* pages;
  unsigned trees;
  unsigned per_page;
  unsigned record_bytes;

  template <class Record = tree_head>
  [[nodiscard]] __device__ __forceinline__ Record& record(unsigned tree) const {
    char* page = cell_address(site.run, pages[tree / per_page]);
    return *reinterpret_cast<Record*>(page + std::size_t{tree % per_page} * record_bytes);
  }
};

/// It stays in registers.
template <class Task>
struct running_task {
  const forest& among;
  const stack_for<Task>& stack;
  decltype(stack_for<Task>::entry::tag) next_tag;  // For `recurse`, each fork adds one.
};

}  // namespace cdp::detail

namespace cdp {

template <class Task>
__device__ __forceinline__ void branch<Task>::fork(const Task& child) const {
  running_->stack.fork(detail::stack_for<Task>::entry::of(child, running_->next_tag));
  if constexpr (detail::has_join<Task>) ++running_->next_tag;
}

template <class Task>
__device__ __forceinline__ void branch<Task>::stop() const {
  static_assert(!detail::has_join<Task>,
                "cdpkit: only a tree of explore can stop, since a join needs all its children's "
                "results; let tasks test a flag of your own, and return at once.");
  const detail::forest& among = running_->among;
  if (atomicExch(&among.record(running_->next_tag).is_stopped, 1U) == 0) {
    atomicAdd(&among.board->stopped_trees, 1U);
  }
}

template <class T>
__device__ __forceinline__ T* tree_context::allocate(std::size_t count,
                                                     source_location where) const {
  return detail::take_memory<T, false>(site_, count, origin_of(detail::verb::allocate, where));
}

template <class T>
__device__ __forceinline__ T* tree_context::allocate(const arena_view& arena, std::size_t count,
                                                     source_location where) const {
  return detail::take_from_arena<T>(site_, state_of(arena), count,
                                    origin_of(detail::verb::allocate, where));
}

template <class T>
__device__ __forceinline__ const T& tree_context::input(source_location where) const {
  return detail::read_input<T>(site_, origin_of(detail::verb::input, where));
}

__device__ __forceinline__ void tree_context::fail(int code, source_location where) const {
  detail::raise(site_, origin_of(detail::verb::fail, where),
                {detail::cause::user_failure, static_cast<detail::u64>(code)});
}

}  // namespace cdp
