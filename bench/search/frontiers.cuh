// The baselines flatten the search by hand, with the sample's inner loop. A frontier is one array,
// kept sorted by edge with one packed atomic a warp, and each block takes an equal range of edges.
#pragma once

#include <thrust/device_vector.h>

#include <cdp/memory.hpp>

#include "bfs_variants.hpp"

namespace bench {

using u64 = unsigned long long;
constexpr unsigned all_lanes = 0xffffffffU;

struct alignas(8) frontier_entry {
  unsigned first_item;
  unsigned first_edge;
};

/// Level d reads `entries[d % 2]`. Its counter, `counters[d % 3]`, has edges in the high half and
/// entries in the low half. With three of them, one can be cleared while the other two are in use.
struct frontiers {
  frontier_entry* even;
  frontier_entry* odd;
  u64* counters;

  [[nodiscard]] __device__ frontier_entry* entries(int depth) const {
    return depth % 2 == 0 ? even : odd;
  }
};

static __global__ void seed(bfs_job job, frontiers queues) {
  const unsigned first = job.offset[job.source];
  job.level[job.source] = 0;
  queues.even[0] = {0, first};
  queues.counters[0] = u64{job.offset[job.source + 1] - first} << 32 | 1;
  queues.counters[1] = 0;
}

/// For a whole warp. A lane with a degree of zero appends nothing.
__device__ inline void append(frontier_entry* entries, u64* counter, unsigned first_edge,
                              unsigned degree) {
  const unsigned appending = __ballot_sync(all_lanes, degree != 0);
  if (appending == 0) return;
  const unsigned lane = threadIdx.x % 32;
  unsigned through = degree;
  for (unsigned reach = 1; reach < 32; reach *= 2) {
    const unsigned earlier = __shfl_up_sync(all_lanes, through, reach);
    if (lane >= reach) through += earlier;
  }
  u64 before = 0;
  if (lane == 31) before = atomicAdd(counter, u64{through} << 32 | __popc(appending));
  before = __shfl_sync(all_lanes, before, 31);
  if (degree == 0) return;
  const unsigned slot = static_cast<unsigned>(before) + __popc(appending & ((1U << lane) - 1));
  entries[slot] = {static_cast<unsigned>(before >> 32) + through - degree, first_edge};
}

/// For a whole warp, of which only the `active` lanes have an edge.
__device__ inline void follow_edge(const bfs_job& job, const frontiers& queues, int depth,
                                   unsigned edge, bool active) {
  unsigned first_edge = 0;
  unsigned degree = 0;
  if (active) {
    const unsigned vertex = __ldg(&job.target[edge]);
    if (job.level[vertex] == -1 && atomicCAS(&job.level[vertex], -1, depth) == -1) {
      first_edge = __ldg(&job.offset[vertex]);
      degree = __ldg(&job.offset[vertex + 1]) - first_edge;
    }
  }
  append(queues.entries(depth), &queues.counters[depth % 3], first_edge, degree);
}

template <unsigned Entries>
__device__ unsigned entry_holding(const frontier_entry* window, unsigned item) {
  unsigned held = 0;
  for (unsigned step = Entries / 2; step != 0; step /= 2) {
    held += window[held + step].first_item <= item ? step : 0;
  }
  return held;
}

/// This block's part of level `depth`, whose counter reads `size`.
template <unsigned Threads>
__device__ void expand(const bfs_job& job, const frontiers& queues, int depth, u64 size) {
  __shared__ frontier_entry window[Threads + 1];
  const frontier_entry* entries = queues.entries(depth);
  const auto count = static_cast<unsigned>(size);
  const auto items = static_cast<unsigned>(size >> 32);
  const auto entry_at = [&](unsigned slot) {
    return slot < count ? entries[slot] : frontier_entry{items, 0};
  };
  if (blockIdx.x == 0 && threadIdx.x == 0) queues.counters[(depth + 2) % 3] = 0;

  const unsigned share = ((items - 1) / (gridDim.x * 32) + 1) * 32;
  unsigned begin = blockIdx.x * share;
  const unsigned end = min(begin + share, items);
  if (begin >= end) return;
  unsigned first = 0;
  for (unsigned span = count; span > Threads;) {
    span = (span + Threads - 1) / Threads;
    first +=
        (__syncthreads_count(entry_at(first + threadIdx.x * span).first_item <= begin) - 1) * span;
  }

  for (;; first += Threads) {
    const unsigned stop = min(end, entry_at(first + Threads).first_item);
    window[threadIdx.x] = entry_at(first + threadIdx.x);
    if (threadIdx.x == 0) window[Threads].first_item = stop;
    __syncthreads();
    unsigned next = 0;
    unsigned edge_shift = 0;
    for (unsigned item = begin + threadIdx.x; item - threadIdx.x < stop; item += Threads) {
      if (item >= next && item < stop) {
        const unsigned held = entry_holding<Threads>(window, item);
        next = window[held + 1].first_item;
        edge_shift = window[held].first_edge - window[held].first_item;
      }
      follow_edge(job, queues, depth + 1, item + edge_shift, item < stop);
    }
    if (stop == end) return;
    begin = max(begin, stop);
    __syncthreads();
  }
}

constexpr unsigned level_threads = 256;

static __global__ void __launch_bounds__(level_threads)
    one_level(bfs_job job, frontiers queues, int depth, u64 size) {
  expand<level_threads>(job, queues, depth, size);
}

/// It finds its own size. A level past the last only keeps the counters at zero.
static __global__ void __launch_bounds__(level_threads)
    any_level(bfs_job job, frontiers queues, int depth) {
  const u64 size = queues.counters[depth % 3];
  if (size >> 32 != 0) {
    expand<level_threads>(job, queues, depth, size);
  } else if (blockIdx.x == 0 && threadIdx.x == 0) {
    queues.counters[(depth + 2) % 3] = 0;
  }
}

class search_memory {
 public:
  explicit search_memory(std::size_t rows) : even_(rows), odd_(rows), counters_(3) {}

  frontiers begin(const bfs_job& job, cudaStream_t stream) {
    const frontiers queues{even_.data().get(), odd_.data().get(), counters_.data().get()};
    cdp::check(cudaMemsetAsync(job.level, -1, job.rows * sizeof(int), stream));
    seed<<<1, 1, 0, stream>>>(job, queues);
    return queues;
  }

 private:
  thrust::device_vector<frontier_entry> even_;
  thrust::device_vector<frontier_entry> odd_;
  thrust::device_vector<u64> counters_;
};

inline unsigned multiprocessors() {
  int count = 0;
  cdp::check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

}  // namespace bench
