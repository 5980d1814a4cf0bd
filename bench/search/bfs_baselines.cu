// The baselines flatten the search by hand, with the sample's inner loop. A frontier is one array,
// kept sorted by edge with one packed atomic a warp, and each block takes an equal range of edges.
#include <cooperative_groups.h>
#include <thrust/device_vector.h>

#include <cdp/memory.hpp>
#include <memory>

#include "../common/host_loop.hpp"
#include "bfs_variants.hpp"

namespace bench {
namespace {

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

__global__ void seed(bfs_job job, frontiers queues) {
  const unsigned first = job.offset[job.source];
  job.level[job.source] = 0;
  queues.even[0] = {0, first};
  queues.counters[0] = u64{job.offset[job.source + 1] - first} << 32 | 1;
  queues.counters[1] = 0;
}

/// For a whole warp. A lane with a degree of zero appends nothing.
__device__ void append(frontier_entry* entries, u64* counter, unsigned first_edge,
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
__device__ void follow_edge(const bfs_job& job, const frontiers& queues, int depth, unsigned edge,
                            bool active) {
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

__global__ void __launch_bounds__(level_threads)
    one_level(bfs_job job, frontiers queues, int depth, u64 size) {
  expand<level_threads>(job, queues, depth, size);
}

/// It finds its own size. A level past the last only keeps the counters at zero.
__global__ void __launch_bounds__(level_threads)
    any_level(bfs_job job, frontiers queues, int depth) {
  const u64 size = queues.counters[depth % 3];
  if (size >> 32 != 0) {
    expand<level_threads>(job, queues, depth, size);
  } else if (blockIdx.x == 0 && threadIdx.x == 0) {
    queues.counters[(depth + 2) % 3] = 0;
  }
}

template <unsigned Threads>
__global__ void __launch_bounds__(Threads) all_levels(bfs_job job, frontiers queues) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (int depth = 0;; ++depth) {
    const u64 size = queues.counters[depth % 3];
    if (size >> 32 == 0) return;
    expand<Threads>(job, queues, depth, size);
    grid.sync();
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

unsigned multiprocessors() {
  int count = 0;
  cdp::check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

template <unsigned Threads>
void add_grid_sizes(variant& way, const bfs_job& job, const std::shared_ptr<search_memory>& memory,
                    cudaStream_t stream) {
  int fit = 0;
  cdp::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fit, all_levels<Threads>, Threads, 0));
  std::vector<unsigned> sizes{4, 8, 16, 32, 64};
  for (int each = 1; each <= fit; ++each) sizes.push_back(each * multiprocessors());
  for (const unsigned blocks : sizes) {
    if (blocks > fit * multiprocessors()) continue;
    const auto run = [=] {
      bfs_job arguments = job;
      frontiers queues = memory->begin(job, stream);
      void* addresses[] = {&arguments, &queues};
      cdp::check(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(&all_levels<Threads>),
                                             blocks, Threads, addresses, 0, stream));
    };
    way.settings.push_back({std::to_string(blocks) + " blocks of " + std::to_string(Threads), run});
  }
}

}  // namespace

variant bfs_host_loop(const bfs_job& job, cudaStream_t stream) {
  const auto memory = std::make_shared<search_memory>(job.rows);
  u64* pinned = nullptr;
  cdp::check(cudaMallocHost(&pinned, sizeof(u64)));
  const std::shared_ptr<u64> size(pinned, cudaFreeHost);

  variant way{"host-loop", {}};
  for (const unsigned each : {8U, 32U, 128U}) {
    const unsigned most_blocks = each * multiprocessors();
    const auto run = [=] {
      const frontiers queues = memory->begin(job, stream);
      for (int depth = 0;; ++depth) {
        cdp::check(cudaMemcpyAsync(size.get(), &queues.counters[depth % 3], sizeof(u64),
                                   cudaMemcpyDeviceToHost, stream));
        cdp::check(cudaStreamSynchronize(stream));
        const auto items = static_cast<unsigned>(*size >> 32);
        if (items == 0) return;
        one_level<<<std::min((items - 1) / level_threads + 1, most_blocks), level_threads, 0,
                    stream>>>(job, queues, depth, *size);
      }
    };
    way.settings.push_back({"up to " + std::to_string(most_blocks) + " blocks", run});
  }
  return way;
}

variant bfs_batched(const bfs_job& job, cudaStream_t stream) {
  const auto memory = std::make_shared<search_memory>(job.rows);
  const auto size = std::make_shared<cdp::pinned_buffer<u64>>(1);
  variant way{"batched", {}};
  for (const unsigned blocks : {16U, multiprocessors(), 8 * multiprocessors()}) {
    const auto run = [=] {
      const frontiers queues = memory->begin(job, stream);
      int depth = 0;
      do {
        for (unsigned turn = 0; turn < batched_turns; ++turn) {
          any_level<<<blocks, level_threads, 0, stream>>>(job, queues, depth++);
        }
        cdp::check(cudaMemcpyAsync(size->data(), &queues.counters[depth % 3], sizeof(u64),
                                   cudaMemcpyDeviceToHost, stream));
        cdp::check(cudaStreamSynchronize(stream));
      } while ((*size)[0] >> 32 != 0);
    };
    way.settings.push_back({std::to_string(blocks) + " blocks", run});
  }
  return way;
}

variant bfs_cooperative(const bfs_job& job, cudaStream_t stream) {
  const auto memory = std::make_shared<search_memory>(job.rows);
  variant way{"cooperative", {}};
  add_grid_sizes<256>(way, job, memory, stream);
  add_grid_sizes<1024>(way, job, memory, stream);
  return way;
}

}  // namespace bench
