// Breadth-first search, whole, with no host round trip. Each level is one wave: the thread that
// claims a vertex queues a visit of its edges as a continuation.
#pragma once

#include <cdp/cdp.cuh>

namespace bfs {

constexpr int unreached = -1;

/// A graph in compressed rows, and a level for each row. All in device memory.
struct search {
  const unsigned* offset;
  const unsigned* target;
  int* level;
  std::size_t rows;
};

/// True for the one thread that gives `vertex` its level.
__device__ inline bool claim(const search& in, unsigned vertex, int depth) {
  int& level = in.level[vertex];
  return level == unreached && atomicCAS(&level, unreached, depth) == unreached;
}

/// Follows one edge of a vertex. The graph is the run's input, so a queued visit takes 8 bytes.
struct visit {
  unsigned first_edge;
  int depth;

  __device__ static void expand(cdp::context ctx, const search& in, unsigned vertex, int depth) {
    const unsigned first = in.offset[vertex];
    ctx.then(in.offset[vertex + 1] - first, visit{first, depth + 1});
  }

  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    const auto& in = ctx.input<search>();
    const unsigned vertex = in.target[first_edge + i];
    if (claim(in, vertex, depth)) expand(ctx, in, vertex, depth);
  }
};

struct begin_at {
  unsigned source;

  __device__ void operator()(cdp::context ctx) const {
    const auto& in = ctx.input<search>();
    in.level[source] = 0;
    visit::expand(ctx, in, source, 0);
  }
};

/// Starts the search, and returns at once.
inline void start(cdp::executor& gpu, const search& in, unsigned source) {
  cdp::check(cudaMemsetAsync(in.level, unreached, in.rows * sizeof(int), gpu.stream()));
  gpu.with_input(in).run(begin_at{source});
}

}  // namespace bfs
