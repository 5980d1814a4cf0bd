// The workspace's free memory, as the threads of a wave claim it. Queue pages and `allocate` take
// it from the bottom, for the rest of the run. `scratch` takes it from the top; see
// scratch_list.cuh.
#pragma once

#include <cdp/detail/base/lanes.cuh>
#include <cdp/detail/report/raise.cuh>

namespace cdp::detail {

constexpr unsigned no_cell = ~0U;
constexpr unsigned poison_word = 0xcdcdcdcd;  // What strict mode leaves in memory that is given up.

__device__ __forceinline__ char* cell_address(run_state* run, unsigned cell) {
  return reinterpret_cast<char*>(run) + std::size_t{cell} * cell_bytes;
}

/// For `threads` threads together, of which this is number `thread`.
__device__ inline void poison_cells(run_state* run, unsigned first, u64 cells, unsigned thread,
                                    unsigned threads) {
  auto* words = reinterpret_cast<uint4*>(cell_address(run, first));
#pragma unroll 1
  for (u64 i = thread; i < cells * (cell_bytes / sizeof(uint4)); i += threads) {
    words[i] = make_uint4(poison_word, poison_word, poison_word, poison_word);
  }
}

__device__ __forceinline__ bool has_room(const run_state* run, u64 cells) {
  return cells <= run->layout.heap_cells();
}

/// Returns what was claimed before.
__device__ __forceinline__ heap_claims add_claim(heap_counters& heap, heap_claims added) {
  return {atomicAdd(&heap.claimed.word, added.word)};
}

/// Claims from either end, and returns the first cell, or `no_cell`. A claim that fails still
/// counts, which makes every later one fail too.
template <bool FromTop>
__device__ __forceinline__ unsigned claim_cells(run_state* run, u64 cells) {
  // Every thread of the GPU could overshoot by this much at once without a carry between the ends.
  // Larger claims of one wave are first held to the heap's size in all.
  constexpr u64 small_claim = 2048;
  heap_counters& heap = run->heap;
  if (!has_room(run, heap_claims{load_fresh(&heap.claimed.word)}.total() + cells) ||
      (cells > small_claim && !has_room(run, atomicAdd(&heap.large_claims, cells) + cells))) {
    atomicAdd(&heap.cells_missing, cells);
    return no_cell;
  }
  const heap_claims before =
      add_claim(heap, heap_claims::of(FromTop ? 0 : cells, FromTop ? cells : 0));
  if (!has_room(run, before.total() + cells)) return no_cell;
  const workspace_layout& layout = run->layout;
  return FromTop ? layout.scratch_cell(before.top() + cells) : layout.first_cell + before.bottom();
}

/// From the gap that released scratch has left, if that fits, or else from the top.
__device__ __forceinline__ unsigned claim_scratch(run_state* run, u64 cells) {
  const u64 gap_end = run->schedule.gap_end;
  if (load_fresh(&run->heap.gap_next) + cells <= gap_end) {
    const u64 end = atomicAdd(&run->heap.gap_next, cells) + cells;
    if (end <= gap_end) return run->layout.scratch_cell(end);
  }
  return claim_cells<true>(run, cells);
}

template <class T>
__device__ constexpr void check_workspace_alignment() {
  static_assert(alignof(T) <= cell_bytes,
                "cdpkit: workspace memory is aligned to at most 256 bytes; align the type less.");
}

/// For any workspace. A count is clamped to this, so that its bytes cannot wrap.
template <class T>
constexpr u64 too_many = (u64{1} << 44) / sizeof(T);

/// Why there is no room for `count` of `T`.
template <class T>
__device__ __forceinline__ problem lack_of(const run_state* run, u64 count) {
  return count >= too_many<T>
             ? problem{cause::too_many_elements, count, sizeof(T)}
             : problem{cause::workspace_full, run->schedule.stack_size, count * sizeof(T)};
}

/// Room for `count` of `T`, with one claim for the lanes that arrive together. Null if none.
template <class T, bool Scratch>
__device__ __forceinline__ T* take_memory(const task_site& site, u64 count, const origin& from) {
  check_workspace_alignment<T>();
  constexpr u64 alignment = alignof(T) < 16 ? 16 : alignof(T);
  run_state* run = site.run;
  // Only the scheduler can note when it is to be released.
  if (Scratch) call_scheduler(site);

  const lane_group group = lane_group::arrived();
  const u64 bytes = round_up(min_of(count, too_many<T>) * sizeof(T), alignment);
  const u64 through = group.inclusive_sum(bytes);
  const auto cell = group.ask_last<unsigned>([&] {
    const u64 cells = round_up(through, cell_bytes) / cell_bytes;
    if (cells == 0) return run->layout.first_cell;
    return Scratch ? claim_scratch(run, cells) : claim_cells<false>(run, cells);
  });
  if (cell != no_cell) return reinterpret_cast<T*>(cell_address(run, cell) + (through - bytes));
  raise(site, from, lack_of<T>(run, count));
  return nullptr;
}

/// The heap's free middle, with no claim, for work that runs alone. Null if that is too small.
__device__ __forceinline__ void* free_middle(run_state* run, u64 bytes) {
  const heap_claims claimed = run->heap.claimed;
  if (!has_room(run, claimed.total() + bytes / cell_bytes + 1)) return nullptr;
  return cell_address(run, run->layout.first_cell + claimed.bottom());
}

/// For one thread of that work, and the run's peak.
__device__ __forceinline__ void note_borrowed(run_state* run, u64 bytes) {
  run->heap.cells_borrowed = max_of(run->heap.cells_borrowed, bytes / cell_bytes + 1);
}

/// Both, for a task of one thread.
__device__ inline void* borrow_memory(run_state* run, u64 bytes) {
  note_borrowed(run, bytes);
  return free_middle(run, bytes);
}

/// The heap and the pool, as the scheduler holds them between two waves.
struct settled_heap {
  unsigned pages_in_use;
  unsigned bottom;
  unsigned top;
  unsigned gap_used;  // How far into the wave's gap its scratch reached.
  bool has_seats;
};

/// After a wave: all that the run holds, and that the wave asked for in vain. A program that has
/// faulted asks while its children may still run.
__device__ inline u64 pages_wanted(const run_state* run) {
  const heap_counters& heap = run->heap;
  const u64 pages_over =
      max_of(load_fresh(&heap.pages_in_use), run->layout.pool_pages) - run->layout.pool_pages;
  const u64 cells = heap_claims{load_fresh(&heap.claimed.word)}.total() +
                    load_fresh(&heap.cells_missing) + heap.cells_borrowed;
  return pages_over + (cells + page_cells - 1) / page_cells;
}

/// Notes the peak so far, and returns what is really held: claims that failed still count in the
/// run's own words. For one thread.
__device__ inline settled_heap settle_heap(const run_state* run, schedule_state& state) {
  const heap_counters& heap = run->heap;
  const heap_claims claimed = heap.claimed;
  const unsigned top = claimed.top();
  state.totals.peak_pages = max_of(state.totals.peak_pages, pages_wanted(run));
  settled_heap settled{heap.pages_in_use - heap.pages_missing,
                       min_of(claimed.bottom(), run->layout.heap_cells() - top), top,
                       static_cast<unsigned>(min_of(heap.gap_next, state.gap_end)),
                       heap.seat_cells != 0};
  // Seats need not outlast the wave. But among other scratch, they go when that does.
  if (heap.seat_cells == top - state.scratch_top + settled.gap_used - state.gap_begin) {
    settled.top = state.scratch_top;
    settled.gap_used = state.gap_begin;
  }
  return settled;
}

}  // namespace cdp::detail
