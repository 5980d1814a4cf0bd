// The search of samples/bfs/turning.cuh from the host, with one read-back a level.
#include <memory>

#include "frontiers.cuh"

namespace bench {
namespace {

constexpr unsigned most_blocks = 4096;

/// Counts the vertices that join level `depth` in that level's counter, and lists none.
__global__ void __launch_bounds__(level_threads)
    pull_level(bfs_job job, frontiers queues, int depth) {
  const std::size_t vertex = std::size_t{blockIdx.x} * level_threads + threadIdx.x;
  if (vertex == 0) queues.counters[(depth + 1) % 3] = 0;
  bool joins = false;
  if (vertex < job.rows && job.level[vertex] == -1) {
    const unsigned end = __ldg(&job.offset[vertex + 1]);
    for (unsigned edge = __ldg(&job.offset[vertex]); edge != end && !joins; ++edge) {
      joins = job.level[__ldg(&job.target[edge])] == depth - 1;
    }
    if (joins) job.level[vertex] = depth;
  }
  const int joined = __syncthreads_count(joins ? 1 : 0);
  if (threadIdx.x == 0 && joined != 0) atomicAdd(&queues.counters[depth % 3], joined);
}

/// Pushes from a level that has no list: each warp finds its vertices, and shares their edges.
__global__ void __launch_bounds__(level_threads)
    push_unlisted(bfs_job job, frontiers queues, int depth) {
  const std::size_t vertex = std::size_t{blockIdx.x} * level_threads + threadIdx.x;
  if (vertex == 0) queues.counters[(depth + 1) % 3] = 0;
  const bool pushes = vertex < job.rows && job.level[vertex] == depth - 1;
  const unsigned first = pushes ? __ldg(&job.offset[vertex]) : 0;
  const unsigned last = pushes ? __ldg(&job.offset[vertex + 1]) : 0;
  for (unsigned lanes = __ballot_sync(all_lanes, pushes); lanes != 0; lanes &= lanes - 1) {
    const int lane = __ffs(static_cast<int>(lanes)) - 1;
    const unsigned end = __shfl_sync(all_lanes, last, lane);
    for (unsigned edge = __shfl_sync(all_lanes, first, lane); edge < end; edge += 32) {
      follow_edge(job, queues, depth, edge + threadIdx.x % 32, edge + threadIdx.x % 32 < end);
    }
  }
}

}  // namespace

variant bfs_turning(const bfs_job& job, cudaStream_t stream) {
  const auto memory = std::make_shared<search_memory>(job.rows);
  const auto seen = std::make_shared<cdp::pinned_buffer<u64>>(1);
  const auto all = static_cast<unsigned>((job.rows - 1) / level_threads + 1);
  const unsigned first_blocks = 8 * multiprocessors();
  const auto run = [=] {
    const frontiers queues = memory->begin(job, stream);
    any_level<<<first_blocks, level_threads, 0, stream>>>(job, queues, 0);
    bool is_listed = true;
    for (int depth = 1;; ++depth) {
      cdp::check(cudaMemcpyAsync(seen->data(), &queues.counters[depth % 3], sizeof(u64),
                                 cudaMemcpyDeviceToHost, stream));
      cdp::check(cudaStreamSynchronize(stream));
      const u64 size = (*seen)[0];
      const std::size_t vertices = static_cast<unsigned>(size);
      if (vertices == 0) return;
      const bool pulls = vertices * 100 >= job.rows;
      if (pulls) {
        pull_level<<<all, level_threads, 0, stream>>>(job, queues, depth + 1);
      } else if (is_listed) {
        const auto blocks = static_cast<unsigned>(((size >> 32) - 1) / level_threads + 1);
        one_level<<<std::min(blocks, most_blocks), level_threads, 0, stream>>>(job, queues, depth,
                                                                               size);
      } else {
        push_unlisted<<<all, level_threads, 0, stream>>>(job, queues, depth + 1);
      }
      is_listed = !pulls;
    }
  };
  return {"host-loop", {{"", run}}};
}

}  // namespace bench
