// How warps share tasks. One that has none sets its bit in an idle word. One that has plenty clears
// some bits, and writes its oldest tasks, which head the largest subtrees, to those warps' homes. A
// warp that has not started has set no bit, so nothing waits for it.
#pragma once

#include <cdp/detail/tree/stack.cuh>

namespace cdp::detail {

// In tasks. Small gifts reach many warps soon.
constexpr unsigned least_gift = 4;
constexpr unsigned most_gift = warp_lanes;

/// Between two looks for a cancel, by all the warps together.
constexpr u64 tree_poll_ns = poll_interval_ns / 2;

/// For one lane: whether the run has faulted or been cancelled.
__device__ __forceinline__ bool is_run_over(run_state* run, stack_head& head) {
  const u64 due = load_fresh(&run->trees.next_poll);
  if (load_fresh(&run->faulted) != 0) return true;
  const u64 now = gpu_clock();
  if (now < due || atomicCAS(&run->trees.next_poll, due, now + tree_poll_ns) != due ||
      load_fresh(&run->layout.host->cancelled) == 0) {
    return false;
  }
  head.fail(cause::cancelled);
  return true;
}

/// Each call is for the whole warp.
template <class Stack>
class task_sharing {
 public:
  __device__ __forceinline__ task_sharing(run_state* run, tree_board* board, unsigned warp)
      : run_(run), board_(board), warp_(warp), turn_(warp) {}

  [[nodiscard]] __device__ __forceinline__ static unsigned home_of(const tree_board* board,
                                                                   unsigned warp) {
    return board->homes + warp * Stack::home_cells;
  }

  /// For a stack that has been settled. False if no warp was found that wants any.
  __device__ __forceinline__ bool give(Stack& stack) {
    const lane_group warp = full_warp();
    const unsigned spare = stack.size() / 2;
    // Its own word too, in case few blocks have started.
    const unsigned words = tree_board::words_for(board_->warps);
    turn_ = turn_ * 0x9e3779b1U + 1;
    const unsigned own = this_lane() == looks - 1
                             ? warp_ / warp_lanes
                             : __umulhi(turn_ + this_lane() * 0x55555555U, words);
    u64* word = &board_->idle_words()[own].bits;
    unsigned idle = this_lane() < looks ? static_cast<unsigned>(load_fresh(word)) : 0;
    const unsigned finders = warp.ballot(idle != 0);
    if (finders == 0) return false;

    const unsigned finder = __ffs(static_cast<int>(finders)) - 1;
    if (this_lane() == finder) {
      // Warps that find the same word should not all pick its lowest bits.
      const unsigned first = turn_ >> 8 & 31;
      unsigned wanted = __funnelshift_r(idle, idle, first);
      const unsigned most = spare / least_gift;
      if (most < static_cast<unsigned>(__popc(wanted))) {
        wanted &= (1U << nth_set_bit(wanted, most)) - 1;
      }
      wanted = __funnelshift_r(wanted, wanted, 32 - first);
      idle = wanted & static_cast<unsigned>(clear_acquire(word, wanted));
    }
    idle = warp.from_lane(idle, finder);
    if (idle != 0) deal(stack, spare, warp.from_lane(own, finder) * warp_lanes, idle);
    return true;
  }

  /// For an empty stack, before `hand_back`.
  __device__ __forceinline__ void ask() const {
    full_warp().sync();
    if (this_lane() != 0) return;
    store_fresh(&home(warp_)->gift, 0);
    add_release(own_word(), u64{1} << warp_ % warp_lanes);
  }

  /// Whether those were the last credits. The warp then sees all that the trees have written.
  [[nodiscard]] __device__ __forceinline__ bool hand_back(unsigned credits) const {
    const lane_group warp = full_warp();
    warp.sync();
    const bool is_last =
        warp.ballot(this_lane() == 0 && count_down(&board_->credits, credits) == credits) != 0;
    warp.sync();
    if (is_last) {
#pragma unroll 1
      for (unsigned i = this_lane(); i < tree_board::words_for(board_->warps); i += warp_lanes) {
        add_without_result(&board_->idle_words()[i].bits, idle_word::ended);
      }
    }
    return is_last;
  }

  /// Returns how many tasks have come, or 0 if none ever will.
  [[nodiscard]] __device__ __forceinline__ unsigned await_gift(stack_head& head) const {
    unsigned count = 0;
    if (this_lane() == 0) {
      const u64* gift = &home(warp_)->gift;
#pragma unroll 1
      for (unsigned polls = 1;; ++polls) {
        const u64 word = load_fresh(own_word());
        if (load_fresh(gift) != 0) {
          count = static_cast<unsigned>(load_acquire(gift));
          break;
        }
        if (word >= idle_word::ended || (polls % 128 == 0 && is_run_over(run_, head))) break;
        __nanosleep(min_of(polls * 32, 512U));
      }
    }
    full_warp().sync();
    return full_warp().from_lane(count, 0);
  }

 private:
  static constexpr unsigned looks = 4;

  [[nodiscard]] __device__ __forceinline__ home_head* home(unsigned warp) const {
    return reinterpret_cast<home_head*>(cell_address(run_, home_of(board_, warp)));
  }

  [[nodiscard]] __device__ __forceinline__ u64* own_word() const {
    return &board_->idle_words()[warp_ / warp_lanes].bits;
  }

  /// Deals the oldest tasks out in turn, to the warps that `takers` numbers from `first`.
  __device__ __forceinline__ void deal(Stack& stack, unsigned spare, unsigned first,
                                       unsigned takers) const {
    const lane_group warp = full_warp();
    const unsigned hands = __popc(takers);
    const unsigned each = min_of(spare / hands, most_gift);
    if (this_lane() == 0) atomicAdd(&board_->credits, hands);
    warp.sync();
#pragma unroll 1
    for (unsigned i = this_lane(); i < each * hands; i += warp_lanes) {
      Stack::start_in(home(first + nth_set_bit(takers, i % hands)))[i / hands] = stack.oldest(i);
    }
    stack.drop_oldest(each * hands);
    warp.sync();
    // A taker may hand its credit back at once, and must see what its tasks' parents wrote.
    if ((takers >> this_lane() & 1) != 0) {
      fence_release();
      store_fresh(&home(first + this_lane())->gift, each);
    }
  }

  run_state* run_;
  tree_board* board_;
  unsigned warp_;
  unsigned turn_;
};

}  // namespace cdp::detail
