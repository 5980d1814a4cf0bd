// When scratch is released. The scheduler keeps a short list of the ranges in use, measured from
// the heap's top and in that order, and offers each wave the largest gap between them.
//
// A wave's *base* is the number of queues and lists that wait below it. Its forks, and their
// continuations, have that base or a higher one, so a wave with a lower base starts only once they
// have all ended.
#pragma once

#include <cdp/detail/memory/heap.cuh>

namespace cdp::detail {

__device__ inline bool outlives(const scratch_range& one, const scratch_range& other) {
  return one.base != other.base ? one.base < other.base : one.awaits_continuation;
}

/// Makes room in a full list: joins two neighbours, and any gap between them, for the longer of
/// their lives. It picks those that wait deepest in a recursion, so a loop on top still reuses.
__device__ inline void join_oldest_ranges(scratch_range* list, unsigned& count) {
  unsigned best = 0;
#pragma unroll 1
  for (unsigned i = 1; i + 1 < count; ++i) {
    if (max_of(list[i].base, list[i + 1].base) < max_of(list[best].base, list[best + 1].base)) {
      best = i;
    }
  }
  scratch_range joined = outlives(list[best], list[best + 1]) ? list[best] : list[best + 1];
  joined.begin = list[best].begin;
  joined.end = list[best + 1].end;
  list[best] = joined;
  --count;
#pragma unroll 1
  for (unsigned i = best + 1; i < count; ++i) list[i] = list[i + 1];
}

__device__ inline void insert_range(scratch_range* list, unsigned& count,
                                    const scratch_range& added) {
  if (added.begin >= added.end) return;
  unsigned at = count++;
#pragma unroll 1
  for (; at > 0 && list[at - 1].begin > added.begin; --at) list[at] = list[at - 1];
  list[at] = added;
}

/// Notes the scratch that the wave at `base` took, and that it was the continuation that earlier
/// scratch has waited for. For one thread.
__device__ inline void note_scratch(scratch_range* list, schedule_state& state,
                                    const settled_heap& heap, int base, bool has_continuation) {
  unsigned count = state.scratch_ranges;
  // With no continuation, the wave's forks take its base, and must still find the memory.
  const int released_at = has_continuation ? base : base - 1;
#pragma unroll 1
  for (unsigned i = 0; i < count; ++i) {
    if (list[i].awaits_continuation && list[i].base == base) {
      list[i].awaits_continuation = false;
      list[i].base = released_at;
    }
  }
  insert_range(list, count, {state.gap_begin, heap.gap_used, released_at, has_continuation});
  insert_range(list, count, {state.scratch_top, heap.top, released_at, has_continuation});
  while (count > max_scratch_ranges - 2) join_oldest_ranges(list, count);
  state.scratch_ranges = count;
}

/// Whether the start of a wave at `base` releases it. The end of the run is at base -1.
__device__ inline bool is_released(const scratch_range& range, int base) {
  return !range.awaits_continuation && base <= range.base;
}

/// For the whole block, before `release_scratch`.
__device__ inline void poison_scratch(run_state* run, const scratch_range* list,
                                      const schedule_state& state, int base) {
#pragma unroll 1
  for (unsigned i = 0; i < state.scratch_ranges; ++i) {
    const scratch_range range = list[i];
    if (!is_released(range, base)) continue;
    poison_cells(run, run->layout.scratch_cell(range.end), range.end - range.begin, threadIdx.x,
                 blockDim.x);
  }
}

struct scratch_outlook {
  bool awaits_wave;  // The one that is about to start.
  unsigned floor;    // A wave whose base is this or more neither is awaited nor releases any.
};

/// Before a wave at `base` starts. For one thread.
__device__ inline scratch_outlook release_scratch(run_state* run, scratch_range* list,
                                                  schedule_state& state, int base) {
  unsigned kept = 0;
  unsigned top = state.kept_scratch;
  unsigned gap_begin = 0;
  unsigned gap_end = 0;
  scratch_outlook outlook{false, 0};
#pragma unroll 1
  for (unsigned i = 0; i < state.scratch_ranges; ++i) {
    const scratch_range range = list[i];
    if (is_released(range, base)) continue;
    outlook.awaits_wave = outlook.awaits_wave || range.base == base;
    outlook.floor = max_of(outlook.floor, static_cast<unsigned>(range.base + 1));
    if (range.begin - top > gap_end - gap_begin) {
      gap_begin = top;
      gap_end = range.begin;
    }
    top = range.end;
    list[kept++] = range;
  }
  state.scratch_ranges = kept;
  state.scratch_top = top;
  state.gap_begin = gap_begin;
  state.gap_end = gap_end;
  run->heap.gap_next = gap_begin;
  return outlook;
}

}  // namespace cdp::detail
