// The tasks of `explore` and `recurse`: a queue whose records are trees, and one grid whose warps
// share them all. What those warps do is in tree/.
#pragma once

#include <cdp/detail/workers/child.cuh>

namespace cdp::detail {

/// A grid that is launched from the device gets shared memory for 1024 threads; see primer.cuh.
constexpr unsigned tree_warps_per_multiprocessor = 32;

/// The workspace should hold so many levels of 32 tasks for each warp. If not, fewer take part.
constexpr unsigned planned_levels = 32;

constexpr unsigned most_stripes = 1024;

/// Memory that the scheduler takes back after the wave, as it does a seat's. `no_cell` if there is
/// none.
__device__ __forceinline__ unsigned claim_for_tree(run_state* run, u64 bytes) {
  const u64 cells = round_up(bytes, cell_bytes) / cell_bytes;
  const unsigned first = claim_scratch(run, cells);
  if (first != no_cell) atomicAdd(&run->heap.seat_cells, cells);
  return first;
}

__device__ __forceinline__ unsigned warps_for(const child_request& request,
                                              const tree_sizes& sizes) {
  const u64 cells = request.layout.heap_cells();
  const u64 claimed = heap_claims{load_fresh(&request.run->heap.claimed.word)}.total();
  const u64 spare = (cells - min_of(claimed, cells)) * cell_bytes / request.queue.wave_queues;
  const auto warps =
      static_cast<unsigned>(min_of(spare / (u64{planned_levels} * warp_lanes * sizes.level_bytes),
                                   request.layout.multiprocessors * tree_warps_per_multiprocessor));
  return warps < tree_block_warps ? max_of(warps, 1U) : warps - warps % tree_block_warps;
}

/// Returns the board's cell, or `no_cell`.
template <class = void>
__device__ __noinline__ unsigned open_board(run_state* run, origin from, tree_sizes sizes,
                                            unsigned trees, unsigned warps) {
  const unsigned words = tree_board::words_for(warps);
  const unsigned stripes = sizes.stripe_bytes == 0 ? 0 : min_of(warps, most_stripes) / trees;
  const unsigned shift = 31 - __clz(static_cast<int>(stripes | 1));
  const auto board_cells = static_cast<unsigned>(
      round_up(sizeof(tree_board) + words * sizeof(idle_word), cell_bytes) / cell_bytes);
  const unsigned home_cells = warps * sizes.home_cells;
  const unsigned stripe_bytes = shift == 0 ? 0 : (trees << shift) * sizes.stripe_bytes;
  const unsigned cell =
      claim_for_tree(run, u64{board_cells + home_cells} * cell_bytes + stripe_bytes);
  if (cell == no_cell) return no_cell;

  auto* board = reinterpret_cast<tree_board*>(cell_address(run, cell));
  const unsigned per_take = min_of((trees - 1) / warps + 1, warp_lanes);
  board->from = from;
  board->warps = warps;
  board->roots_per_take = per_take;
  board->homes = cell + board_cells;
  board->stripes = cell + board_cells + home_cells;
  board->stripe_shift = shift;
  board->stopped_trees = board->next_root = 0;
  board->credits = (trees - 1) / per_take + 1;
#pragma unroll 4
  for (unsigned i = 0; i < words; ++i) board->idle_words()[i].bits = 0;
  return cell;
}

struct tree_kind : usual_kind {
  /// Its plan writes to memory that the wave before may still be reading as scratch.
  static constexpr bool may_follow_at_once = false;

  __device__ static problem plan(const child_request& request, child_plan& plan) {
    const tree_sizes sizes = *static_cast<const tree_sizes*>(request.record());
    const unsigned warps = warps_for(request, sizes);
    plan.drain.board =
        open_board(request.run, plan.call, sizes, request.queue.counter.records(), warps);
    if (plan.drain.board == no_cell) return {cause::workspace_full};
    const unsigned in_block = min_of(warps, tree_block_warps);
    plan.drain.order = request.settings.order_of(warp_lanes);
    plan.child.grid.x = warps / in_block;
    plan.child.block.x = in_block * warp_lanes;
    plan.child.shared_bytes = in_block * sizes.shared_bytes;
    plan.ignores_variables = true;
    return {};
  }

  /// The warps add up the tasks.
  __device__ static void describe(const child_request& request, trace_record& child) {
    child.kind = traced_kind::tree;
    child.calls = request.queue.counter.records();
  }
};

}  // namespace cdp::detail
