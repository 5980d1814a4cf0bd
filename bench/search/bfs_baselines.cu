// Searches that only push.
#include <cooperative_groups.h>

#include <cdp/memory.hpp>
#include <memory>

#include "../common/host_loop.hpp"
#include "frontiers.cuh"

namespace bench {
namespace {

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
