// The page pool, as the threads of a wave use it. Pages are given back by the scheduler alone,
// between waves, so taking one is a single atomic.
#pragma once

#include <cdp/detail/raise.cuh>
#include <cdp/detail/run_state.hpp>

namespace cdp::detail {

constexpr unsigned unmapped_page = 0;
constexpr unsigned no_page = ~0U;

// A busy queue fills many pages in the time it takes to map one, so mapping runs this far ahead.
constexpr unsigned pages_ahead = 16;

__device__ __forceinline__ unsigned* page_table(run_state* run, unsigned queue, unsigned pool_pages) {
  return reinterpret_cast<unsigned*>(run + 1) + std::size_t{queue} * pool_pages;
}

__device__ __forceinline__ unsigned* page_table(run_state* run, unsigned queue) {
  return page_table(run, queue, run->layout.pool_pages);
}

__device__ __forceinline__ char* page_address(run_state* run, unsigned page) {
  return reinterpret_cast<char*>(run) + std::size_t{page} * page_bytes;
}

__device__ __forceinline__ unsigned take_page(run_state* run) {
  const unsigned ticket = atomicAdd(&run->pages_taken, 1U);
  const unsigned reusable = run->schedule.free_count;
  if (ticket < reusable) return run->layout.free_pages[reusable - 1 - ticket];
  const unsigned fresh = run->schedule.fresh_count + (ticket - reusable);
  return fresh < run->layout.pool_pages ? run->layout.first_pool_page + fresh : no_page;
}

/// How many pages a queue has mapped once it has begun to fill `begun` of them.
__device__ __forceinline__ unsigned pages_mapped_for(unsigned begun) {
  return begun == 0 ? 0 : begun + min(begun - 1, pages_ahead);
}

/// Called by the one thread that got the first slot of the queue's page `index`.
__device__ __forceinline__ void map_pages(run_state* run, unsigned queue, unsigned index) {
  const unsigned end = pages_mapped_for(index + 1);
#pragma unroll 1
  for (unsigned i = pages_mapped_for(index); i < end; ++i) {
    if (i >= run->layout.pool_pages) {
      atomicAdd(&run->pages_taken, 1U);  // Only counted, for the size that the error suggests.
      continue;
    }
    unsigned* entry = page_table(run, queue) + i;
    if (__ldca(entry) != unmapped_page) continue;  // Kept from an earlier resident turn.
    *static_cast<volatile unsigned*>(entry) = take_page(run);
    atomicMax(&run->queues[queue].mapped_pages, i + 1);
  }
}

/// The queue's page `index`, or `no_page` if the pool ran out. The wait is short and cannot
/// deadlock: the thread that maps a page holds an earlier slot, and maps before it waits itself.
__device__ __forceinline__ unsigned await_page(run_state* run, unsigned queue, unsigned index) {
  if (index >= run->layout.pool_pages) return no_page;
  const unsigned* entry = page_table(run, queue) + index;
  unsigned page = __ldca(entry);  // An entry is written once, so a cached one is right or unmapped.
  while (page == unmapped_page) page = load_fresh(entry);
  return page;
}

}  // namespace cdp::detail
