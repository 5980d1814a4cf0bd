// What the warps that run a queue of trees share.
#pragma once

#include <cdp/detail/state/fault.hpp>
#include <cdp/detail/state/heap_state.hpp>

namespace cdp::detail {

constexpr unsigned tree_block_warps = 4;

/// On one warp's stack.
constexpr unsigned max_waiting_tasks = 1U << 30;

/// Starts each record of the queue, for the scheduler, which does not know their type.
struct tree_sizes {
  std::uint16_t shared_bytes;  // For each warp,
  std::uint16_t home_cells;    // as are these,
  std::uint16_t level_bytes;   // and these for each task of a level: an estimate.
  std::uint16_t stripe_bytes;  // 0 for `recurse`.
};

/// A bit for each of 32 warps that asks for tasks. Each word has a sector of the cache to itself.
struct alignas(32) idle_word {
  static constexpr u64 ended = u64{1} << 32;  // Set in all, once no task is left.
  u64 bits;
};

/// Starts a warp's *home*, its own part of the workspace. The first segment of its stack follows.
struct alignas(32) home_head {
  u64 gift;  // The tasks that another warp has put there.
};

/// The scheduler writes all but the counters. The idle words follow it.
struct alignas(cell_bytes) tree_board {
  origin from;
  unsigned warps;
  unsigned roots_per_take;
  unsigned homes;         // A cell,
  unsigned stripes;       // as is this; see tree/totals.cuh.
  unsigned stripe_shift;  // With 0, there are none.
  unsigned stopped_trees;

  alignas(128) unsigned next_root;

  /// One for each take of roots and each gift, until the warp that got it has run out of tasks.
  unsigned credits;

  [[nodiscard]] __device__ idle_word* idle_words() {
    return reinterpret_cast<idle_word*>(this + 1);
  }
  [[nodiscard]] __device__ static unsigned words_for(unsigned warps) { return (warps + 31) / 32; }
};

/// For all the trees of a run.
struct alignas(128) tree_signals {
  u64 next_poll;  // For a cancel. While any tree runs, it is never far behind the clock.
  u64 tasks;      // That the scheduler has yet to count.
};

}  // namespace cdp::detail
