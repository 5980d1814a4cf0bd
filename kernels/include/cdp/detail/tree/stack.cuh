// A warp's stack of tasks. It is one long array in the workspace, of *segments* that double in size
// and are claimed as it grows. Its newest tasks are in a *window* instead: a ring in shared memory.
#pragma once

#include <cdp/detail/workers/tree_tasks.cuh>

namespace cdp::detail {

/// In shared memory, before the window.
struct alignas(16) stack_head {
  static constexpr unsigned unclaimed = 0;
  static constexpr unsigned being_claimed = 1;

  unsigned forks;    // Ever. It may wrap.
  unsigned failure;  // A `cause` in the low byte, and its value above.
  unsigned segments[26];
  unsigned relayed[8];

  /// For the whole warp: passes values that all lanes share through shared memory.
  ///
  /// ptxas has a loop yield if its course depends on an atomic or a fresh load, and follows that
  /// through all but memory. In a task's own loop the lanes then part, which takes half as long
  /// again. So whatever such a load decides of a round comes this way.
  template <class... Values>
  __device__ __forceinline__ void relay(Values&... values) {
    full_warp().sync();
    unsigned* place = relayed;
    (store_fresh(place++, values), ...);
    full_warp().sync();
    place = relayed;
    ((values = *place++), ...);
  }

  /// For any lanes. The warp raises the fault as it leaves: the code for that, or a real call,
  /// would cost registers in every round.
  __device__ __forceinline__ void fail(cause what, unsigned value = 0) {
    store_fresh(&failure, static_cast<unsigned>(what) | value << 8);
  }

  [[nodiscard]] __device__ __forceinline__ problem found() const {
    const unsigned word = load_fresh(&failure);
    return {static_cast<cause>(word % 256), word >> 8, max_waiting_tasks};
  }
};

/// For any lanes. `no_cell` after a fault.
__device__ __forceinline__ unsigned claim_segment(run_state* run, stack_head* head,
                                                  unsigned segment, u64 bytes) {
  unsigned* entry = &head->segments[segment];
  if (atomicCAS(entry, stack_head::unclaimed, stack_head::being_claimed) == stack_head::unclaimed) {
    const unsigned cell = claim_for_tree(run, bytes);
    if (cell == no_cell) head->fail(cause::tree_too_deep);
    store_fresh(entry, cell);
  }
  while (load_fresh(entry) == stack_head::being_claimed) __nanosleep(100);
  return load_fresh(entry);
}

/// Each task has a `Tag`, which says where its result goes. Calls are for the whole warp unless
/// they say otherwise.
template <class Task, class Tag>
class task_stack {
  static constexpr unsigned words = body_words<Task>::count;
  static constexpr unsigned widest = words % 4 == 0 ? 16 : words % 2 == 0 ? 8 : 4;
  static constexpr unsigned entry_bytes = words * sizeof(unsigned) + sizeof(Tag);

 public:
  /// 32 warps must fit on a multiprocessor. Large tasks have none.
  static constexpr unsigned window = entry_bytes <= 20 ? 256 : entry_bytes <= 40 ? 128 : 0;

  template <unsigned Alignment>
  struct alignas(Alignment) task_words {
    unsigned word[words];
  };

  /// Behind a window, room counts for more than the width of a load.
  struct entry {
    task_words<window == 0 ? widest : 4> task;
    Tag tag;

    [[nodiscard]] __device__ __forceinline__ static entry of(const Task& task, Tag tag) {
      entry made;
      const body_words<Task> given = body_words<Task>::of(task);
#pragma unroll
      for (unsigned i = 0; i < words; ++i) made.task.word[i] = given.word[i];
      made.tag = tag;
      return made;
    }

    [[nodiscard]] __device__ __forceinline__ Task value() const {
      body_words<Task> held;
#pragma unroll
      for (unsigned i = 0; i < words; ++i) held.word[i] = task.word[i];
      return held.value();
    }
  };

  /// For small tasks it holds 32 levels, so that most trees take the same memory whatever their
  /// size.
  static constexpr unsigned first_segment = window == 0 ? 64 : window == 128 ? 256 : 1024;
  /// See `tree_sizes`. The homes may take at most half of what is planned.
  static constexpr unsigned level_bytes = (window == 256 ? 2 : 1) * sizeof(entry);
  static constexpr unsigned shared_bytes = sizeof(stack_head) + std::size_t{window} * entry_bytes;
  static constexpr unsigned home_cells =
      round_up(sizeof(home_head) + first_segment * sizeof(entry), cell_bytes) / cell_bytes;

  [[nodiscard]] __device__ __forceinline__ static entry* start_in(home_head* home) {
    return reinterpret_cast<entry*>(home + 1);
  }

  __device__ __forceinline__ task_stack(run_state* run, char* shared, unsigned home)
      : run_(run), head_(reinterpret_cast<stack_head*>(shared)) {
    constexpr unsigned first = offsetof(stack_head, segments) / sizeof(unsigned);
    if (this_lane() < offsetof(stack_head, relayed) / sizeof(unsigned)) {
      reinterpret_cast<unsigned*>(head_)[this_lane()] = this_lane() == first ? home : 0;
    }
    full_warp().sync();
  }

  [[nodiscard]] __device__ __forceinline__ unsigned size() const { return top_ - bottom_; }
  [[nodiscard]] __device__ __forceinline__ unsigned top() const { return top_; }

  [[nodiscard]] __device__ __forceinline__ stack_head& head() const { return *head_; }

  /// See `stack_head::relay`. It adds its own state.
  template <class... Values>
  __device__ __forceinline__ void relay(Values&... values) {
    head_->relay(bottom_, low_, top_, values...);
  }

  /// Some entries may then be missing, and none may be read. After a barrier of the warp.
  [[nodiscard]] __device__ __forceinline__ bool has_failed() const {
    return full_warp().ballot(load_fresh(&head_->failure) != 0) != 0;
  }

  [[nodiscard]] __device__ __forceinline__ bool has_overflowed() const {
    return window == 0 || top_ - low_ > window;
  }

  /// Whether a round may start with no call of `settle`.
  [[nodiscard]] __device__ __forceinline__ bool is_settled() const {
    return window != 0 && top_ - low_ - warp_lanes <= high_mark - warp_lanes;
  }

  /// Makes the window hold the next round, and room for its forks. False after a fault.
  [[nodiscard]] __device__ __forceinline__ bool settle() {
    if (has_failed()) return false;
    if constexpr (window != 0) {
      if (top_ - low_ > high_mark) {
        if (!spill()) return false;
      }
      if (top_ - low_ < warp_lanes && low_ != bottom_) refill();
    }
    return true;
  }

  /// Takes off the newest tasks, at most `most`, and returns how many. They stay for `popped`.
  [[nodiscard]] __device__ __forceinline__ unsigned pop(unsigned most) {
    const unsigned count = min_of(most, window == 0 ? size() : top_ - low_);
    drop_newest(count);
    return count;
  }

  __device__ __forceinline__ void drop_newest(unsigned count) {
    top_ -= count;
    first_fork_ = top_ - low_ - forks_;
  }

  /// For any lane: its task if the window holds a whole round, and otherwise noise.
  [[nodiscard]] __device__ __forceinline__ entry peek() const {
    return in_window(top_ - warp_lanes + this_lane());
  }

  /// For any lane. A barrier of the warp must come between this and the next fork.
  [[nodiscard]] __device__ __forceinline__ entry popped(unsigned rank) const {
    if constexpr (window == 0) return *stored(top_ + rank);
    return in_window(top_ + rank);
  }

  /// For any lanes, in a round.
  __device__ __forceinline__ void fork(const entry& child) const {
    // ptxas makes one add of those of the lanes that arrive together.
    const unsigned place = atomicAdd(&head_->forks, 1U) + first_fork_;
    if (window == 0 || rarely(place >= ring)) return store(low_ + place, child);
    put_in_window(low_ + place, child);
  }

  /// After a round and a barrier. Another must come before the next fork.
  __device__ __forceinline__ void count_forks() {
    const unsigned forks = head_->forks;
    top_ += forks - forks_;
    forks_ = forks;
  }

  /// Adds a task from each of the first `count` lanes, which call `task()`.
  template <class Make>
  __device__ __forceinline__ void push(unsigned count, const Make& task) {
    if (this_lane() < count) put(top_ + this_lane(), task());
    top_ += count;
    full_warp().sync();
  }

  /// For any lane, as is the next.
  [[nodiscard]] __device__ __forceinline__ Tag tag_at(unsigned index) const {
    if (rarely(!is_in_window(index))) return stored(index)->tag;
    return window_tags()[index % ring];
  }

  __device__ __forceinline__ void set_tag(unsigned index, Tag tag) const {
    if (rarely(!is_in_window(index))) {
      stored(index)->tag = tag;
    } else {
      window_tags()[index % ring] = tag;
    }
  }

  /// For any lane, of a stack that has been settled.
  [[nodiscard]] __device__ __forceinline__ entry oldest(unsigned rank) const {
    const unsigned index = bottom_ + rank;
    return is_in_window(index) ? in_window(index) : *stored(index);
  }

  __device__ __forceinline__ void drop_oldest(unsigned count) {
    bottom_ += count;
    if (window == 0 || bottom_ < low_) return;
    // So that a warp that goes on giving tasks away does not climb through its segments.
    const unsigned back = bottom_ - bottom_ % ring;
    top_ -= back;
    low_ = bottom_ -= back;
  }

  /// The stack becomes the first `count` entries of its home.
  __device__ __forceinline__ void start_with(unsigned count) {
    bottom_ = 0;
    low_ = top_ = count;
  }

 private:
  static constexpr unsigned ring = max_of(window, 1U);
  static constexpr unsigned high_mark = window / 4 * 3;

  [[nodiscard]] __device__ __forceinline__ bool is_in_window(unsigned index) const {
    if constexpr (window == 0) return false;
    return index - low_ < ring;
  }

  [[nodiscard]] __device__ __forceinline__ task_words<widest>* window_tasks() const {
    return reinterpret_cast<task_words<widest>*>(head_ + 1);
  }
  [[nodiscard]] __device__ __forceinline__ Tag* window_tags() const {
    return reinterpret_cast<Tag*>(window_tasks() + window);
  }

  [[nodiscard]] __device__ __forceinline__ entry in_window(unsigned index) const {
    const task_words<widest> held = window_tasks()[index % ring];
    entry found;
#pragma unroll
    for (unsigned i = 0; i < words; ++i) found.task.word[i] = held.word[i];
    found.tag = window_tags()[index % ring];
    return found;
  }

  __device__ __forceinline__ void put_in_window(unsigned index, const entry& given) const {
    task_words<widest> held;
#pragma unroll
    for (unsigned i = 0; i < words; ++i) held.word[i] = given.task.word[i];
    window_tasks()[index % ring] = held;
    window_tags()[index % ring] = given.tag;
  }

  [[nodiscard]] __device__ __forceinline__ static unsigned segment_of(unsigned index) {
    return 32 - __clz(static_cast<int>(min_of(index, max_waiting_tasks) / first_segment));
  }

  /// A segment but the first is as long as all before it.
  [[nodiscard]] __device__ __forceinline__ entry* place_in(unsigned cell, unsigned index) const {
    char* start = cell_address(run_, cell);
    if (index < first_segment) return start_in(reinterpret_cast<home_head*>(start)) + index;
    return reinterpret_cast<entry*>(start) + (index - (first_segment / 2 << segment_of(index)));
  }

  [[nodiscard]] __device__ __forceinline__ entry* stored(unsigned index) const {
    return place_in(head_->segments[segment_of(index)], index);
  }

  __device__ __forceinline__ void store(unsigned index, const entry& given) const {
    const unsigned segment = segment_of(index);
    unsigned cell = load_fresh(&head_->segments[segment]);
    if (rarely(cell <= stack_head::being_claimed)) {
      if (index >= max_waiting_tasks) return head_->fail(cause::too_many_tasks);
      cell =
          claim_segment(run_, head_, segment, (u64{first_segment / 2} << segment) * sizeof(entry));
    }
    if (cell != no_cell) *place_in(cell, index) = given;
  }

  __device__ __forceinline__ void put(unsigned index, const entry& given) const {
    if (rarely(!is_in_window(index))) return store(index, given);
    put_in_window(index, given);
  }

  /// Forks that did not fit are in their segments already, and then all the window joins them.
  [[nodiscard]] __device__ __forceinline__ bool spill() {
    const unsigned end = has_overflowed() ? low_ + window : top_ - window / 2;
#pragma unroll 1
    for (unsigned i = low_ + this_lane(); i < end; i += warp_lanes) store(i, in_window(i));
    low_ = has_overflowed() ? top_ : end;
    full_warp().sync();
    return !has_failed();
  }

  __device__ __forceinline__ void refill() {
    const unsigned first = top_ - min_of(size(), window / 8 * 3 + warp_lanes / 2);
#pragma unroll 1
    for (unsigned i = first + this_lane(); i < low_; i += warp_lanes) put_in_window(i, *stored(i));
    low_ = first;
    full_warp().sync();
  }

  run_state* run_;
  stack_head* head_;
  unsigned bottom_ = 0;  // The tasks below it have been given away.
  unsigned low_ = 0;     // The window's first.
  unsigned top_ = 0;
  unsigned forks_ = 0;       // As the round started.
  unsigned first_fork_ = 0;  // From a count of forks to a place in the window.
};

}  // namespace cdp::detail
