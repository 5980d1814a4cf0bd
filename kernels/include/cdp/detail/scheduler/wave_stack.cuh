// The stack of queues, between two waves. Every thread of the leader makes these calls,
// with `state` in shared memory, and no task runs meanwhile.
#pragma once

#include <cdp/detail/workers/kinds.cuh>

namespace cdp::detail {

static_assert(open_queues <= crew_threads, "each open queue is closed by its own thread");

/// Pops the wave on top of the stack, and gives its pages back. `in_use` is in shared memory.
__device__ inline void retire_wave(run_state* run, const workspace_layout& layout,
                                   schedule_state& state, unsigned& in_use) {
  if (state.wave_queues == 0) return;
  const unsigned first = state.wave_first_page;
  const unsigned count = state.stack_page_count - first;
  for (unsigned i = threadIdx.x; i < count; i += crew_threads) {
    free_place(run, in_use - count + i) = layout.stack_pages[first + i];
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    in_use -= count;
    state.stack_page_count = first;
    state.stack_size -= state.wave_queues;
  }
  __syncthreads();
}

/// Open queue `index`, as it will stand on the stack, and how many pages it has mapped.
struct closing_queue {
  closed_queue queue;
  unsigned mapped_pages;
};

/// Reads an open queue and leaves it empty, apart from its page table.
__device__ inline closing_queue take_open_queue(run_state* run, unsigned index) {
  open_queue& open = run->queues.open[index];
  const closing_queue taken{{open.type, open.counter, run->queues.missing_items[index],
                             open.greatest_need, 0, 0, 0, 0, end_signal::none, false, 0},
                            open.mapped_pages};
  if (taken.mapped_pages != 0) {
    open.counter.clear();
    open.mapped_pages = 0;
    open.greatest_need = 0;
    run->queues.missing_items[index] = 0;
    if (index < keyed_queues) run->queues.keys[index] = 0;
  }
  return taken;
}

/// Brings the start of each list of pages that closing a wave may read into the L1 cache. The warps
/// that have no open queue do that in one trip, where each list would take its own.
__device__ __forceinline__ void load_page_numbers(run_state* run, const workspace_layout& layout,
                                                  const schedule_state& state) {
  const unsigned queue = crew_threads - warp_lanes - 1 - threadIdx.x;
  static_assert(2 * open_queues + warp_lanes < crew_threads);
  if (queue < open_queues) keep_value(load_cached(page_table(run, queue, layout.pool_pages)));
  if (queue == open_queues && state.wave_queues != 0) {
    keep_value(load_cached(layout.stack_pages + state.wave_first_page));
  }
}

/// What the threads of `push_waves` share.
struct push_tally {
  struct page_move {
    unsigned table, mapped, filled, page_at;
  };
  page_move moves[open_queues];
  unsigned move_count;
  unsigned queues[2];  // Forks, then continuations.
  unsigned pages[2];
};

/// Pushes what the last wave queued: its continuations, then its forks, each as one wave. An empty
/// one takes no room, so neither a loop nor a recursion without continuations grows the stack.
/// Thread i brings open queue i.
__device__ inline void push_waves(run_state* run, const workspace_layout& layout,
                                  schedule_state& state, unsigned& in_use, closing_queue own,
                                  push_tally& tally) {
  auto& [moves, move_count, queues, pages] = tally;

  if (threadIdx.x == 0) move_count = queues[0] = queues[1] = pages[0] = pages[1] = 0;
  __syncthreads();

  // A turn's queue can have pages and no records.
  const unsigned side = own.queue.type.joins ? 1 : 0;
  const unsigned filled = own.queue.counter.is_empty() ? 0 : pages_filled(own.queue);
  unsigned stack_at = 0;
  unsigned page_at = 0;
  if (filled != 0) {
    stack_at = state.stack_size + atomicAdd(&queues[side], 1U);
    page_at = state.stack_page_count + atomicAdd(&pages[side], filled);
  }
  __syncthreads();

  if (filled != 0) {
    const unsigned wave_first_page = state.stack_page_count + (side == 0 ? pages[1] : 0);
    if (side == 0) {
      stack_at += queues[1];
      page_at += pages[1];
    }
    own.queue.first_page = page_at;
    own.queue.wave_queues = queues[side];
    own.queue.wave_first_page = wave_first_page;
    ask_kind(own.queue);
    layout.stack[stack_at] = own.queue;
  }
  if (own.mapped_pages != 0) {
    moves[atomicAdd(&move_count, 1U)] = {threadIdx.x, own.mapped_pages, filled, page_at};
  }
  __syncthreads();

  for (unsigned m = 0; m < move_count; ++m) {
    const push_tally::page_move move = moves[m];
    unsigned* table = page_table(run, move.table);
    for (unsigned i = threadIdx.x; i < move.mapped; i += crew_threads) {
      const unsigned page = table[i];
      table[i] = unmapped_page;
      if (i < move.filled) {
        layout.stack_pages[move.page_at + i] = page;
      } else if (page != no_page) {
        free_place(run, atomicSub(&in_use, 1U) - 1) = page;
      }
    }
  }
  if (threadIdx.x == 0) {
    state.stack_size += queues[0] + queues[1];
    state.stack_page_count += pages[0] + pages[1];
  }
  __syncthreads();
}

/// Copies the wave on top of the stack to `wave`, in shared memory.
__device__ inline void load_top_wave(const workspace_layout& layout, unsigned stack_size,
                                     closed_queue* wave) {
  // A wave's length is not known until its top is read, so read as many as it could have.
  if (threadIdx.x < min_of(stack_size, open_queues)) {
    wave[threadIdx.x] = layout.stack[stack_size - 1 - threadIdx.x];
  }
  __syncthreads();
}

}  // namespace cdp::detail
