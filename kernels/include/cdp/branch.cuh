// What the tasks of `explore` and `recurse` are given.
#pragma once

#include <cdp/arena_view.hpp>
#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/state/run_state.hpp>
#include <cdp/source_location.hpp>

namespace cdp {

namespace detail {
template <class Task>
struct running_task;
}

/// A tree's task runs in a thread whose `threadIdx.x` is below this. So it can index `__shared__`
/// arrays of up to 24 KiB in all, for memory of its own that is faster than a local array.
constexpr unsigned tree_threads = detail::tree_block_warps * 32;

/// The part of a cdp::context that a tree's task, or its `join`, may use. Each call is as the
/// context's of that name.
class tree_context {
 public:
  /// For the library alone.
  __device__ explicit tree_context(const detail::task_site& site) : site_(site) {}

  // It is valid for one task. Not being trivially copyable keeps it out of other tasks.
  // NOLINTNEXTLINE(modernize-use-equals-default)
  __host__ __device__ tree_context(const tree_context& other) : site_(other.site_) {}
  tree_context& operator=(const tree_context&) = delete;

  /// Workspace memory, as from `context::allocate`.
  template <class T>
  [[nodiscard]] __device__ T* allocate(std::size_t count,
                                       source_location where = source_location::current()) const;

  /// The same from an arena.
  template <class T>
  [[nodiscard]] __device__ T* allocate(const arena_view& arena, std::size_t count,
                                       source_location where = source_location::current()) const;

  /// The run's input, as from `context::input`.
  template <class T>
  [[nodiscard]] __device__ const T& input(source_location where = source_location::current()) const;

  /// The call returns. All trees then end within about a millisecond.
  __device__ void fail(int code, source_location where = source_location::current()) const;

 private:
  detail::task_site site_;
};

/// A running task's handle on its tree. A *task* is a trivially copyable struct of at most 256
/// bytes, which one thread calls as `task(branch)`, and which returns a value. It may also be a
/// `cuda::std::variant` of such structs. It uses no barrier and no warp collective.
///
/// A task of `recurse` also has `join(own, children)` or `join(tree_context, own, children)`. If
/// the task has forked, its result is what that makes of the value that it returned, and of its
/// children's cdp::results. A task of `explore` has no `join`.
template <class Task>
class branch : public tree_context {
 public:
  /// For the library alone. Tasks receive their branch as a parameter.
  __device__ branch(const detail::task_site& site, detail::running_task<Task>* running)
      : tree_context(site), running_(running) {}

  /// Adds a child. It runs after this task has returned, and sees all its writes.
  __device__ void fork(const Task& child) const;

  /// For `explore`: ends this tree early, with no fault. Its result is that of the tasks that have
  /// run by then, this one included. Other trees go on.
  __device__ void stop() const;

 private:
  detail::running_task<Task>* running_;
};

/// The results of a task's children, in the order of their forks. Valid until `join` returns.
template <class T>
class results {
 public:
  /// For the library alone. A `join` receives its results as a parameter.
  __host__ __device__ results(const T* first, std::size_t size) : first_(first), size_(size) {}

  /// How many children the task has forked.
  [[nodiscard]] __host__ __device__ std::size_t size() const { return size_; }

  /// The result of its fork number `i`, from 0.
  [[nodiscard]] __host__ __device__ const T& operator[](std::size_t i) const { return first_[i]; }

  /// The first result.
  [[nodiscard]] __host__ __device__ const T* begin() const { return first_; }

  /// One past the last.
  [[nodiscard]] __host__ __device__ const T* end() const { return first_ + size_; }

 private:
  const T* first_;
  std::size_t size_;
};

}  // namespace cdp
