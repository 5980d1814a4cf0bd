// The page pool, as the threads of a wave use it. Pages are given back by the scheduler alone,
// between waves, so taking one is a single atomic.
#pragma once

#include <cdp/detail/loads.cuh>
#include <cdp/detail/run_state.hpp>

namespace cdp::detail {

constexpr unsigned unmapped_page = 0;
constexpr unsigned no_page = ~0U;

// A busy queue fills many pages in the time it takes to map one, so mapping runs this far ahead.
constexpr unsigned pages_ahead = 16;

__device__ __forceinline__ unsigned* page_table(run_state* run, unsigned queue,
                                                unsigned pool_pages) {
  return reinterpret_cast<unsigned*>(run + 1) + std::size_t{queue} * pool_pages;
}

__device__ __forceinline__ unsigned* page_table(run_state* run, unsigned queue) {
  return page_table(run, queue, run->layout.pool_pages);
}

__device__ __forceinline__ char* page_address(run_state* run, unsigned page) {
  return reinterpret_cast<char*>(run) + std::size_t{page} * page_bytes;
}

/// The pool is a stack whose places from `pages_in_use` on hold the free pages. Each place stores
/// how far its page is from the pool's page of the same number, so all zeros is a full stack.
__device__ __forceinline__ unsigned& free_place(run_state* run, unsigned place) {
  return page_table(run, open_queues)[place];
}

__device__ __forceinline__ unsigned page_at_place(run_state* run, unsigned place) {
  if (place >= run->layout.pool_pages) return no_page;
  return run->layout.first_pool_page + place + free_place(run, place);
}

__device__ __forceinline__ void put_page_at_place(run_state* run, unsigned place, unsigned page) {
  free_place(run, place) = page - run->layout.first_pool_page - place;
}

/// Maps the page, if any, that falls to the holder of `slot`. The first two slots of page p map
/// pages 2p - 1 and 2p, until mapping is `pages_ahead` ahead; then the first slot alone keeps it
/// so. A small queue thus wastes little. No loop here: its registers would cost every kernel with a
/// verb.
template <unsigned RecordsPerPage>
__device__ __forceinline__ void map_page_for(run_state* run, unsigned queue, unsigned slot) {
  constexpr unsigned most_ahead = RecordsPerPage > 1 ? pages_ahead : 0;
  const unsigned filling = slot / RecordsPerPage;
  const unsigned within = slot % RecordsPerPage;
  if (within > 1) return;
  const bool doubling = filling != 0 && filling < most_ahead + 1;
  if (within == 1 && !doubling) return;
  const unsigned index = doubling ? 2 * filling - 1 + within : filling + min(filling, most_ahead);

  const bool fits = index < run->layout.pool_pages;
  unsigned* entry = page_table(run, queue) + (fits ? index : 0);
  if (fits && load_cached(entry) != unmapped_page) return;  // Kept from an earlier resident turn.
  const unsigned place = atomicAdd(fits ? &run->pages_in_use : &run->pages_refused, 1U);
  if (!fits) return;
  *static_cast<volatile unsigned*>(entry) = page_at_place(run, place);
  atomicMax(&run->queues[queue].mapped_pages, index + 1);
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
