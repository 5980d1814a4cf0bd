// The values of `explore`. A lane adds up those of one tree, and when it turns to another or runs
// out of tasks, *banks* them: it adds them to the tree's output, under a lock. A few trees would
// have every warp wait for those locks, so each then has many *stripes*, which the last warp folds.
#pragma once

#include <cdp/detail/tree/running_task.cuh>
#include <cdp/detail/workers/share.cuh>

namespace cdp::detail {

/// The states of a lock.
constexpr unsigned holds_nothing = 0;
constexpr unsigned holds_value = 1;
constexpr unsigned is_locked = 2;

template <class Task, class T, class Op>
struct explored_tree {
  tree_head head;
  T* out;
  body_words<Task> root;
  body_words<Op> op;
  body_words<T> init;
};

/// What a warp does with the tasks of `explore`; see drain.cuh.
template <class Task, class T, class Op>
class explorer {
  struct stripe {
    T value;
    unsigned lock;
  };

 public:
  using task = Task;
  using record = explored_tree<Task, T, Op>;
  using stack = stack_for<Task>;
  static constexpr bool may_be_busy = false;
  static constexpr unsigned shared_bytes = 0;
  static constexpr unsigned level_bytes = stack::level_bytes;
  static constexpr unsigned stripe_bytes = sizeof(stripe);

  __device__ __forceinline__ explorer(const forest& among, char* /*shared*/, unsigned warp)
      : among_(among), warp_(warp) {
    memset(&total_, 0, sizeof total_);
    memset(&op_, 0, sizeof op_);
  }

  [[nodiscard]] __device__ __forceinline__ static unsigned free_lanes() { return whole_warp; }
  [[nodiscard]] __device__ __forceinline__ static unsigned root_tag(unsigned tree) { return tree; }

  [[nodiscard]] __device__ __forceinline__ bool is_stopped(unsigned tree) const {
    return load_fresh(&among_.record(tree).is_stopped) != 0;
  }

  __device__ __forceinline__ void open_trees(unsigned first, unsigned count) const {
    if (this_lane() < count) {
      const record& own = among_.record<record>(first + this_lane());
      write_value(own.out, own.init.value());
    }
    const unsigned shift = among_.board->stripe_shift;
    if (shift == 0) return;
#pragma unroll 1
    for (unsigned i = this_lane(); i < count << shift; i += warp_lanes) {
      stripe_at((first << shift) + i).lock = holds_nothing;
    }
  }

  /// For one lane.
  [[nodiscard]] __device__ __forceinline__ bool is_in_tree(unsigned tree) const {
    return tree == tree_;
  }

  __device__ __forceinline__ void turn_lanes(bool has_task, unsigned tree) {
    turn_to<true>(has_task, tree);
  }

  /// False after a fault.
  __device__ __forceinline__ bool run_round(stack& tasks, bool has_task,
                                            const typename stack::entry& own) {
    if (has_task) {
      running_task<Task> running{among_, tasks, own.tag};
      add(call_task<T>(own.value(), among_.site, running));
    }
    full_warp().sync();
    tasks.count_forks();
    return true;
  }

  __device__ __forceinline__ void rest() { bank<true>(has_total_ != 0); }

  /// For the last warp.
  __device__ __forceinline__ void close_trees() {
    const unsigned shift = among_.board->stripe_shift;
    if (shift == 0) return;
    const unsigned all = among_.trees << shift;
    const unsigned each = (all - 1) / warp_lanes + 1;
#pragma unroll 1
    for (unsigned i = this_lane() * each, end = i + each; i < end; ++i) {
      const bool is_filled = i < all && stripe_at(i).lock == holds_value;
      turn_to<false>(is_filled, i >> shift);
      if (is_filled) add(stripe_at(i).value);
    }
    bank<false>(has_total_ != 0);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ stripe& stripe_at(unsigned index) const {
    return reinterpret_cast<stripe*>(cell_address(among_.site.run, among_.board->stripes))[index];
  }

  [[nodiscard]] __device__ __forceinline__ T combined(const T& a, const T& b) const {
    return op_.value()(a, b);
  }

  __device__ __forceinline__ void add(const T& value) {
    total_ = body_words<T>::of(has_total_ != 0 ? combined(total_.value(), value) : value);
    has_total_ = 1;
  }

  template <bool UsesStripes>
  __device__ __forceinline__ void turn_to(bool has_task, unsigned tree) {
    const bool turns = has_task & (tree != tree_);
    if (!rarely(full_warp().ballot(turns) != 0)) return;
    bank<UsesStripes>(turns && has_total_ != 0);
    if (!turns) return;
    tree_ = tree;
    if constexpr (!std::is_empty_v<Op>) op_ = among_.record<record>(tree).op;
  }

  /// Leaves in the lowest lane of each tree the total of all that are `due`, and says which that
  /// is.
  [[nodiscard]] __device__ __forceinline__ bool gather(bool due) {
    const lane_group warp = full_warp();
    const unsigned peers = warp.matching(due ? tree_ : ~this_lane()).mask;
    const unsigned above = peers >> this_lane() >> 1;
    unsigned next = above == 0 ? warp_lanes : this_lane() + __ffs(static_cast<int>(above));
#pragma unroll 1
    while (warp.ballot(next != warp_lanes) != 0) {
      const body_words<T> theirs = shuffle_body(warp, total_, next % warp_lanes);
      const unsigned after = warp.from_lane(next, next % warp_lanes);
      if (next != warp_lanes) {
        total_ = body_words<T>::of(combined(total_.value(), theirs.value()));
        next = after;
      }
    }
    return due && peers % (1U << this_lane()) == 0;
  }

  template <bool UsesStripes>
  __device__ __forceinline__ void bank(bool due) {
    if (gather(due)) {
      const unsigned shift = UsesStripes ? among_.board->stripe_shift : 0;
      if (shift == 0) {
        auto& own = among_.record<record>(tree_);
        add_under_lock(&own.head.lock, own.out);
      } else {
        stripe& own = stripe_at((tree_ << shift) + warp_ % (1U << shift));
        add_under_lock(&own.lock, &own.value);
      }
    }
    if (due) has_total_ = 0;
    full_warp().sync();
  }

  /// For any lanes.
  __device__ __forceinline__ void add_under_lock(unsigned* lock, T* value) const {
    unsigned before = is_locked;
#pragma unroll 1
    while (before == is_locked) {
      before = swap_acquire(lock, is_locked);
      if (before != is_locked) {
        write_value(value,
                    before == holds_value ? combined(*value, total_.value()) : total_.value());
        fence_release();
        store_fresh(lock, holds_value);
      }
    }
  }

  const forest& among_;
  unsigned warp_;
  unsigned tree_ = ~0U;
  unsigned has_total_ = 0;  // A `bool` would cost each task two instructions.
  body_words<T> total_;
  body_words<Op> op_;
};

}  // namespace cdp::detail
