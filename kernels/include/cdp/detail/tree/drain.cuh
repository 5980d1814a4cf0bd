// The kernel of a queue of trees. A warp works in *rounds*: it runs the 32 newest tasks of its
// stack, whose forks take their place. Its `Verb`, an `explorer` or a `joiner`, deals with results.
#pragma once

#include <cdp/detail/tree/running_task.cuh>
#include <cdp/detail/tree/sharing.cuh>
#include <cdp/detail/workers/captures.cuh>

namespace cdp::detail {

// Between two looks for idle warps, in the multiprocessor's cycles. A look takes a trip to memory,
// so the wait doubles while it finds none.
constexpr unsigned least_look_cycles = 8'000;
constexpr unsigned most_look_cycles = 64'000;

/// Between two looks for a fault, a cancel or a stop.
constexpr unsigned heed_cycles = 100'000;

template <class Verb>
__host__ __device__ constexpr unsigned warp_shared_bytes() {
  return Verb::stack::shared_bytes + Verb::shared_bytes;
}

/// Each call is for the whole warp.
template <class Verb>
class tree_worker {
  using stack = typename Verb::stack;
  using entry = typename stack::entry;

 public:
  __device__ __forceinline__ tree_worker(const forest& among, char* shared, unsigned warp,
                                         unsigned shuffle_key)
      : among_(among),
        stack_(among.site.run, shared, task_sharing<stack>::home_of(among.board, warp)),
        sharing_(among.site.run, among.board, warp),
        verb_(among, shared + stack::shared_bytes, warp),
        shuffle_key_(shuffle_key),
        is_careful_(among.site.mode.strict ? 1 : 0) {
    // One of each block is enough to find them all, whichever blocks start.
    seeks_roots_ = threadIdx.x < warp_lanes || warp * among.board->roots_per_take < among.trees;
  }

  /// Returns how many tasks the warp has run.
  __device__ __forceinline__ u64 work() {
#pragma unroll 1
    for (;;) {
      entry own{};
      bool has_task = true;
      if (rarely(!deal_usual_round(own)) && !deal_any_round(own, has_task)) break;
      full_warp().sync();
      if (!verb_.run_round(stack_, has_task, own)) break;
    }
    return earlier_tasks_ + recent_tasks_;
  }

 private:
  [[nodiscard]] __device__ __forceinline__ bool is_ready() const {
    return stack_.is_settled() & (cycle_clock() - looked_at_ < wait_);
  }

  /// A short cut for a whole round of `explore` in which each lane keeps its tree. Such a round
  /// takes few more instructions than its tasks.
  [[nodiscard]] __device__ __forceinline__ bool deal_usual_round([[maybe_unused]] entry& own) {
    if constexpr (Verb::may_be_busy || stack::window == 0) {
      return false;
    } else {
      own = stack_.peek();
      const bool is_usual = is_ready() & (is_careful_ == 0) & verb_.is_in_tree(own.tag);
      if (rarely(full_warp().ballot(is_usual) != whole_warp)) return false;
      stack_.drop_newest(warp_lanes);
      recent_tasks_ += warp_lanes;
      return true;
    }
  }

  /// False if the warp has done.
  [[nodiscard]] __device__ __forceinline__ bool deal_any_round(entry& own, bool& has_task) {
    const lane_group warp = full_warp();
    // The vote also finds a lane that a fault has ended.
    if (warp.ballot(is_ready()) != whole_warp) {
      unsigned goes_on = prepare() ? 1 : 0;
      stack_.relay(goes_on, looked_at_, wait_, is_careful_);
      if (goes_on == 0) return false;
    }
    const lane_group free{verb_.free_lanes()};
    const unsigned count = stack_.pop(free.size());
    has_task = (free.mask >> this_lane() & 1) != 0 && free.rank() < count;
    if (has_task) own = stack_.popped(free.rank());
    recent_tasks_ += count;
    if (rarely(is_careful_ != 0)) {
      if (has_task) own = stack_.popped((free.rank() + shuffle_key_) % count);
      unsigned runners = warp.ballot(has_task && may_run(own));
      stack_.head().relay(runners);
      has_task = (runners >> this_lane() & 1) != 0;
      recent_tasks_ -= count - __popc(runners);
    }
    verb_.turn_lanes(has_task, own.tag);
    return true;
  }

  /// For one lane.
  [[nodiscard]] __device__ __forceinline__ bool may_run(const entry& own) const {
    const problem found = check_captures(among_.site, own.value());
    if (found.what != cause::none) stack_.head().fail(found.what, found.value);
    return found.what == cause::none && !verb_.is_stopped(own.tag);
  }

  /// Makes ready for a round. False if the warp has done.
  [[nodiscard]] __device__ __forceinline__ bool prepare() {
    full_warp().sync();  // After any `peek`.
    if (!warp_is_whole()) return false;
#pragma unroll 1
    for (;;) {
      if (!stack_.settle()) return false;
      const unsigned now = full_warp().from_lane(cycle_clock(), 0);
      if (now - heeded_at_ >= heed_cycles) {
        heeded_at_ = now;
        earlier_tasks_ += recent_tasks_;
        recent_tasks_ = 0;
        if (!heed()) return false;
      }
      if (now - looked_at_ >= wait_) {
        const bool is_wanted = stack_.size() <= warp_lanes || sharing_.give(stack_);
        wait_ = is_wanted ? least_look_cycles : min_of(2 * wait_, most_look_cycles);
        looked_at_ = full_warp().from_lane(cycle_clock(), 0);
      }
      if (stack_.size() < warp_lanes && seeks_roots_) take_roots();
      if (stack_.size() != 0 || verb_.free_lanes() != whole_warp) return true;
      if (!await_tasks()) return false;
    }
  }

  [[nodiscard]] __device__ __forceinline__ bool heed() {
    const lane_group warp = full_warp();
    const unsigned stopped = warp.from_lane(load_fresh(&among_.board->stopped_trees), 0);
    if (stopped == among_.trees) stack_.start_with(0);
    if (stopped != 0) is_careful_ = 1;
    return warp.ballot(this_lane() == 0 && is_run_over(among_.site.run, stack_.head())) == 0;
  }

  __device__ __forceinline__ void take_roots() {
    const unsigned most = among_.board->roots_per_take;
    const auto first =
        full_warp().ask_last<unsigned>([&] { return atomicAdd(&among_.board->next_root, most); });
    seeks_roots_ = first + most < among_.trees;
    if (first >= among_.trees) return;
    ++credits_;
    const unsigned count = min_of(most, among_.trees - first);
    verb_.open_trees(first, count);
    stack_.push(count, [&] {
      const unsigned tree = first + this_lane();
      return entry::of(among_.record<typename Verb::record>(tree).root.value(),
                       Verb::root_tag(tree));
    });
  }

  /// False if none will come.
  [[nodiscard]] __device__ __forceinline__ bool await_tasks() {
    sharing_.ask();
    if (credits_ != 0) {
      verb_.rest();
      if (sharing_.hand_back(credits_)) {
        verb_.close_trees();
        return false;
      }
    }
    stack_.start_with(sharing_.await_gift(stack_.head()));
    credits_ = 1;
    wait_ = least_look_cycles;
    return stack_.size() != 0;
  }

  const forest& among_;
  stack stack_;
  task_sharing<stack> sharing_;
  Verb verb_;
  unsigned shuffle_key_;
  unsigned is_careful_;  // Each task is checked before it runs.
  bool seeks_roots_;
  u64 earlier_tasks_ = 0;
  unsigned recent_tasks_ = 0;
  unsigned credits_ = 0;
  unsigned wait_ = least_look_cycles;
  unsigned looked_at_ = full_warp().from_lane(cycle_clock(), 0);
  unsigned heeded_at_ = looked_at_;
};

/// `Tag::type` is the verb; see `body_queue_type`. It has no launch bounds; see primer.cuh.
template <class Tag>
__global__ void drain_trees(const drain_parameters parameters) {
  using verb_type = typename Tag::type;
  run_state* run = in_global(parameters.run);
  trace_record* traced = parameters.traced;
  if (traced != nullptr && blockIdx.x == 0) mark_start<typename verb_type::task>(traced);

  constexpr unsigned record_bytes = sizeof(typename verb_type::record);
  const forest among{
      {run, parameters.mode},    reinterpret_cast<tree_board*>(cell_address(run, parameters.board)),
      parameters.queue.pages,    parameters.queue.records(),
      page_bytes / record_bytes, record_bytes};
  const lane_group warp = full_warp();
  const unsigned in_block = warp.from_lane(threadIdx.x / warp_lanes, 0);
  char* shared =
      static_cast<char*>(tree_shared_memory()) + in_block * warp_shared_bytes<verb_type>();
  const u64 tasks = tree_worker<verb_type>(among, shared, blockIdx.x * tree_block_warps + in_block,
                                           parameters.order.key)
                        .work();
  warp.sync();
  raise_any(among.site, among.board->from, reinterpret_cast<stack_head*>(shared)->found());
  if (this_lane() == 0 && tasks != 0) {
    add_without_result(&run->trees.tasks, tasks);
    if (traced != nullptr) add_without_result(&traced->items, tasks);
  }
  mark_block_end(parameters);
}

}  // namespace cdp::detail
