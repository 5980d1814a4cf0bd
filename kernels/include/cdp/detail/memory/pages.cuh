// The page pool, as the threads of a wave use it. Pages are given back by the scheduler alone,
// between waves, so taking one is a single atomic.
#pragma once

#include <cdp/detail/memory/heap.cuh>

namespace cdp::detail {

constexpr unsigned unmapped_page = 0;
constexpr unsigned no_page = no_cell;

// A busy queue fills many pages in the time it takes to map one, so mapping runs this far ahead.
constexpr unsigned pages_ahead = 16;

__device__ __forceinline__ unsigned* page_table(run_state* run, unsigned queue,
                                                unsigned pool_pages) {
  return reinterpret_cast<unsigned*>(run + 1) + std::size_t{queue} * pool_pages;
}

__device__ __forceinline__ unsigned* page_table(run_state* run, unsigned queue) {
  return page_table(run, queue, run->layout.pool_pages);
}

/// The pool is a stack whose places from `pages_in_use` up to `known_pages` hold the free pages.
__device__ __forceinline__ unsigned& free_place(run_state* run, unsigned place) {
  return page_table(run, open_queues)[place];
}

/// A free page, or else a new one from the heap, or else `no_page`.
__device__ __forceinline__ unsigned take_page(run_state* run) {
  const unsigned place = atomicAdd(&run->heap.pages_in_use, 1U);
  if (place < run->schedule.known_pages) return free_place(run, place);
  // This bounds how far a wave can overshoot the heap, so that the sum below fits in 32 bits.
  if (place < run->layout.pool_pages) {
    const heap_claims before = add_claim(run->heap, heap_claims::of(page_cells, 0));
    if (before.bottom() + before.top() <= (run->layout.pool_pages - 1) * page_cells) {
      return run->layout.first_cell + before.bottom();
    }
  }
  atomicAdd(&run->heap.pages_missing, 1U);
  return no_page;
}

/// Maps the page, if any, that falls to the holder of `slot`. The first two slots of page p map
/// pages 2p - 1 and 2p, until mapping is `pages_ahead` ahead; then the first slot alone keeps it
/// so. A small queue thus wastes little. No loop here: its registers would cost every kernel with a
/// verb.
__device__ __forceinline__ void map_page_for(run_state* run, unsigned queue, unsigned slot,
                                             unsigned records_per_page) {
  const unsigned most_ahead = records_per_page > 1 ? pages_ahead : 0;
  const unsigned filling = slot / records_per_page;
  const unsigned within = slot % records_per_page;
  if (within > 1) return;
  const bool doubling = filling != 0 && filling < most_ahead + 1;
  if (within == 1 && !doubling) return;
  const unsigned index =
      doubling ? 2 * filling - 1 + within : filling + min_of(filling, most_ahead);

  if (index >= run->layout.pool_pages) {
    atomicAdd(&run->heap.cells_missing, u64{page_cells});
    return;
  }
  unsigned* entry = page_table(run, queue) + index;
  if (load_cached(entry) != unmapped_page) return;  // Kept from an earlier turn of the crew.
  atomicMax(&run->queues.open[queue].mapped_pages, index + 1);
  keep_in_register(entry);
  store_fresh(entry, take_page(run));
}

/// The queue's page `index`, or `no_page` if the pool ran out. The wait is short and cannot
/// deadlock: the thread that maps a page holds no later slot, and maps before it waits itself.
__device__ __forceinline__ unsigned await_page(run_state* run, unsigned queue, unsigned index) {
  if (index >= run->layout.pool_pages) return no_page;
  const unsigned* entry = page_table(run, queue) + index;
  // An entry is written once, so a cached one is right or unmapped.
  unsigned page = load_cached(entry);
  if (page == unmapped_page) page = load_fresh(entry);
  while (page == unmapped_page) {
    __nanosleep(200);  // Thousands of warps may be waiting on the line that the mapper must write.
    page = load_fresh(entry);
  }
  return page;
}

}  // namespace cdp::detail
