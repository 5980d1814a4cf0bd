// The same search as a program that turns. A small level *pushes*: its vertices claim their
// neighbours. After a large one, each vertex that is left *pulls*: it looks for a neighbour in that
// level, and stops at the first, which spares most of the edges.
#pragma once

#include <cooperative_groups.h>

#include "bfs.cuh"

namespace bfs {

/// A level is large if it has 1% of the vertices.
__host__ __device__ inline bool is_large(std::size_t size, std::size_t rows) {
  return size * 100 >= rows;
}

/// Whether `vertex` joins level `depth`.
__device__ inline bool pull(const search& in, std::size_t vertex, int depth) {
  if (in.level[vertex] != unreached) return false;
  for (unsigned edge = in.offset[vertex]; edge != in.offset[vertex + 1]; ++edge) {
    if (in.level[in.target[edge]] == depth - 1) {
      in.level[vertex] = depth;
      return true;
    }
  }
  return false;
}

/// `atomicAdd(size, 1)`, with one atomic for all the lanes of a warp that are here.
__device__ inline unsigned take_place(unsigned* size) {
  const auto lanes = cooperative_groups::coalesced_threads();
  const unsigned first = lanes.thread_rank() == 0 ? atomicAdd(size, lanes.size()) : 0;
  return lanes.shfl(first, 0) + lanes.thread_rank();
}

__device__ inline void search_turning(cdp::team team, const search& in, unsigned source) {
  const cdp::scratch_buffer<unsigned> memory = team.scratch<unsigned>(2 * in.rows + 1);
  if (memory.data() == nullptr) return;
  unsigned* added = &memory[2 * in.rows];
  in.level[source] = 0;
  memory[0] = source;

  std::size_t size = 1;
  bool is_listed = true;  // Pulling makes no list of its level.
  for (int depth = 1; size != 0; ++depth) {
    if (is_large(size, in.rows)) {
      size = team.sum(in.rows, [=](std::size_t vertex) { return pull(in, vertex, depth); });
      is_listed = false;
      continue;
    }
    const unsigned* from = &memory[(depth - 1) % 2 * in.rows];
    unsigned* to = &memory[depth % 2 * in.rows];
    *added = 0;
    team.for_each(is_listed ? size : in.rows, [=](cdp::context ctx, std::size_t i) {
      const std::size_t vertex = is_listed ? from[i] : i;
      if (!is_listed && in.level[vertex] != depth - 1) return;
      const unsigned first = in.offset[vertex];
      ctx.spawn(in.offset[vertex + 1] - first, [=](std::size_t j) {
        const unsigned found = in.target[first + j];
        if (claim(in, found, depth)) to[take_place(added)] = found;
      });
    });
    size = *added;
    is_listed = true;
  }
}

/// Starts the search, and returns at once.
inline void start_turning(cdp::executor& gpu, const search& in, unsigned source) {
  cdp::check(cudaMemsetAsync(in.level, unreached, in.rows * sizeof(int), gpu.stream()));
  gpu.run_program([=] __device__(cdp::team team) { search_turning(team, in, source); });
}

}  // namespace bfs
