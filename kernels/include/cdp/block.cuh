#pragma once

#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/state/task_state.hpp>
#include <cdp/extent.hpp>
#include <cdp/source_location.hpp>

namespace cdp {

/// A block task's handle on its threads and memory, for a body that is called as `body(block)` or
/// `body(ctx, block)`. Such a body uses no `__shared__`, `__syncthreads`, `threadIdx` or
/// `blockIdx`, because the real block that runs it may be of another size, and hold other tasks.
///
/// All the task's threads make the same calls, in the same order. A thread may return early, and
/// `sync` then waits for the rest alone. But `reduce`, `scan` and `scratch` need every thread.
///
/// A call that cannot do its work faults, and ends the task.
class block {
 public:
  /// For the library alone. A body receives its block as a parameter.
  __device__ block(detail::task_state* state, const cdp::index& task, const cdp::index& own)
      : index(task), thread(own), rank(state->rank), size(state->threads), state_(state) {}

  // Not being trivially copyable keeps it out of bodies' captures.
  // NOLINTNEXTLINE(modernize-use-equals-default)
  __host__ __device__ block(const block& other)
      : index(other.index),
        thread(other.thread),
        rank(other.rank),
        size(other.size),
        state_(other.state_) {}
  block& operator=(const block&) = delete;

  const cdp::index index;   ///< The task's place in its call.
  const cdp::index thread;  ///< The thread's place in the task.
  const unsigned rank;      ///< The same as one number, from 0 up to `size`.
  const unsigned size;      ///< The task's threads.

  /// Waits for the task's other threads, and then sees their writes.
  __device__ void sync() const;

  /// Every thread gets all their values, combined by `op` in the order of their ranks. It is also a
  /// `sync`, as are `scan` and `scratch`.
  template <class T, class Op>
  [[nodiscard]] __device__ T reduce(const T& value, const Op& op,
                                    source_location where = source_location::current()) const;

  /// The same for the values of this thread and those of lower rank.
  template <class T, class Op>
  [[nodiscard]] __device__ T scan(const T& value, const Op& op,
                                  source_location where = source_location::current()) const;

  /// The same, and `total` becomes what `reduce` would give.
  template <class T, class Op>
  [[nodiscard]] __device__ T scan(const T& value, const Op& op, T& total,
                                  source_location where = source_location::current()) const;

  /// The next `count` elements of the uninitialised shared memory that the task's call stated.
  template <class T>
  [[nodiscard]] __device__ T* shared(std::size_t count,
                                     source_location where = source_location::current()) const;

  /// Uninitialised global memory, until the task ends. Later tasks use it again, and wait for it if
  /// the workspace cannot serve all that are resident.
  template <class T>
  [[nodiscard]] __device__ T* scratch(std::size_t count,
                                      source_location where = source_location::current()) const;

 private:
  detail::task_state* state_;
};

}  // namespace cdp
