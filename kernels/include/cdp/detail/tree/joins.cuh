// The joins of `recurse`. A task that has forked leaves a *frame*, with a count of its children and
// a place for each one's result. The child that ends the count runs the join, and carries its
// result into the next round. Order and grouping are thus the tree's own, whichever warps run it.
#pragma once

#include <cdp/detail/tree/frames.cuh>
#include <cdp/detail/tree/running_task.cuh>

namespace cdp::detail {

/// A frame, by its distance from the workspace's start, and a child of it. Frame 0 stands for the
/// queue, whose children are the roots. Until a round has ended, its lanes stand for its frames.
struct result_place {
  static constexpr unsigned child_bits = 30;
  static constexpr unsigned frame_unit = 16;
  static_assert(max_waiting_tasks <= 1U << child_bits);
  u64 word;

  [[nodiscard]] __device__ static result_place of(u64 frame, unsigned child) {
    return {frame << child_bits | child};
  }
  [[nodiscard]] __device__ u64 frame() const { return word >> child_bits; }
  [[nodiscard]] __device__ unsigned child() const { return word % (1U << child_bits); }
};

/// The results follow it.
template <class Task, class T>
struct alignas(max_of(alignof(body_words<Task>), max_of(alignof(T), 16))) join_frame {
  unsigned pending;
  unsigned children;
  union {
    u64 parent;
    join_frame* link;  // While it is free.
  };
  body_words<Task> task;
  body_words<T> own;

  [[nodiscard]] __host__ __device__ static constexpr u64 bytes_with(u64 children) {
    return round_up(sizeof(join_frame) + children * sizeof(T),
                    max_of(alignof(join_frame), result_place::frame_unit));
  }
  [[nodiscard]] __host__ __device__ static constexpr unsigned least_room() {
    return (bytes_with(2) - sizeof(join_frame)) / sizeof(T);
  }
  [[nodiscard]] __device__ static u64 bytes_for(unsigned size) {
    return bytes_with(u64{least_room()} << size);
  }
  [[nodiscard]] __device__ static unsigned size_for(unsigned children) {
    return 32 - __clz(static_cast<int>((children - 1) / least_room()));
  }

  [[nodiscard]] __device__ T* results() { return reinterpret_cast<T*>(this + 1); }
};

/// `Out` may be wider than what the tasks return.
template <class Task, class Out>
struct recursed_tree {
  tree_head head;
  Out* out;
  body_words<Task> root;
};

/// What a warp does with the tasks of `recurse`; see drain.cuh.
template <class Task, class Out>
class joiner {
  using value = value_of<Task>;
  using frame = join_frame<Task, value>;

 public:
  using task = Task;
  using record = recursed_tree<Task, Out>;
  using stack = stack_for<Task>;
  static constexpr unsigned shared_bytes = frame_pool<frame>::shared_bytes;
  static constexpr unsigned level_bytes = stack::level_bytes + frame::bytes_with(2) / 2;
  static constexpr bool may_be_busy = true;
  static constexpr unsigned stripe_bytes = 0;

  __device__ __forceinline__ joiner(const forest& among, char* shared, unsigned /*warp*/)
      : among_(among), pool_(among.site.run, shared) {
    place_.word = 0;
    memset(&result_, 0, sizeof result_);
  }

  [[nodiscard]] __device__ __forceinline__ unsigned free_lanes() const { return ~carriers_; }
  [[nodiscard]] __device__ __forceinline__ static u64 root_tag(unsigned tree) {
    return result_place::of(0, tree).word;
  }

  [[nodiscard]] __device__ static bool is_stopped(u64 /*tag*/) { return false; }
  __device__ static void open_trees(unsigned /*first*/, unsigned /*count*/) {}
  __device__ static void turn_lanes(bool /*has_task*/, u64 /*tag*/) {}
  __device__ static void rest() {}
  __device__ static void close_trees() {}

  /// False after a fault.
  __device__ __forceinline__ bool run_round(stack& tasks, bool has_task,
                                            const typename stack::entry& own) {
    unsigned children = 0;
    bool carries = (carriers_ >> this_lane() & 1) != 0;
    if (has_task) {
      const u64 first = result_place::of(this_lane(), 0).word;
      running_task<Task> running{among_, tasks, first};
      result_ = body_words<value>::of(call_task<value>(own.value(), among_.site, running));
      children = static_cast<unsigned>(running.next_tag - first);
      place_ = {own.tag};
      carries = children == 0;
    }
    full_warp().sync();
    const unsigned first_child = tasks.top();
    tasks.count_forks();

    unsigned goes_on = 0;
    if (!rarely(!warp_is_whole() || (tasks.has_overflowed() && tasks.has_failed()))) {
      const bool has_room =
          tasks.top() == first_child || leave_frames(tasks, first_child, children, own);
      goes_on = has_room && deliver(carries) ? 1 : 0;
      // If a lane has ended instead, its fault came first.
      if (rarely(goes_on == 0)) tasks.head().fail(cause::tree_too_deep);
    }
    tasks.head().relay(goes_on, carriers_);
    return goes_on != 0;
  }

 private:
  /// The lanes' frames are scattered, so each store instruction takes its own trip to the cache.
  __device__ __forceinline__ static void store_in_quads(frame* to, const frame& made) {
    uint4 quads[sizeof(frame) / sizeof(uint4)];
    memcpy(quads, &made, sizeof made);
#pragma unroll
    for (unsigned i = 0; i < sizeof(frame) / sizeof(uint4); ++i) {
      reinterpret_cast<uint4*>(to)[i] = quads[i];
    }
  }

  [[nodiscard]] __device__ __forceinline__ char* start() const {
    return reinterpret_cast<char*>(among_.site.run);
  }

  [[nodiscard]] __device__ __forceinline__ bool leave_frames(stack& tasks, unsigned first_child,
                                                             unsigned children,
                                                             const typename stack::entry& own) {
    frame* made = nullptr;
    if (!pool_.take(children != 0, frame::size_for(children), made)) return false;
    if (children != 0) {
      store_in_quads(
          in_global(made),
          {children, children, {place_.word}, body_words<Task>::of(own.value()), result_});
    }
    const u64 number =
        (reinterpret_cast<u64>(made) - reinterpret_cast<u64>(start())) / result_place::frame_unit;
#pragma unroll 1
    for (unsigned first = first_child; first < tasks.top(); first += warp_lanes) {
      const unsigned index = first + this_lane();
      const result_place given{index < tasks.top() ? tasks.tag_at(index) : 0};
      const u64 parent = full_warp().from_lane(number, given.frame());
      if (index < tasks.top()) tasks.set_tag(index, result_place::of(parent, given.child()).word);
    }
    full_warp().sync();
    return true;
  }

  [[nodiscard]] __device__ __forceinline__ bool deliver(bool carries) {
    auto* parent = reinterpret_cast<frame*>(start() + place_.frame() * result_place::frame_unit);
    unsigned size = 0;
    if (carries && rarely(place_.frame() == 0)) {
      write_value(among_.record<record>(place_.child()).out, static_cast<Out>(result_.value()));
      carries = false;
    }
    if (carries) {
      write_value(parent->results() + place_.child(), result_.value());
      // This releases the writes of the child's whole subtree, and the last acquires them all.
      carries = count_down(&parent->pending, 1) == 1;
    }
    if (carries) {
      const frame held = *parent;
      result_ = body_words<value>::of(call_join<value>(
          held.task.value(), among_.site, held.own.value(), {parent->results(), held.children}));
      place_ = {held.parent};
      size = frame::size_for(held.children);
    }
    full_warp().sync();
    carriers_ = full_warp().ballot(carries);
    return warp_is_whole() && pool_.give(carries, size, parent);
  }

  const forest& among_;
  frame_pool<frame> pool_;
  unsigned carriers_ = 0;  // The lanes that carry a result, to their `place_`.
  result_place place_;
  body_words<value> result_;
};

}  // namespace cdp::detail
