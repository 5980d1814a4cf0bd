// Block tasks whose threads leave early, in the middle of a warp, while the rest go on to barriers.
#pragma once

#include <cdp/cdp.cuh>

namespace leaving_blocks {

constexpr unsigned threads = 128;
constexpr unsigned blocks = 5;

/// A real call, so that the kernel's own code does not show the barrier.
inline __device__ __noinline__ unsigned count_stayers() { return __syncthreads_count(1); }

/// Adds 2 * `stayers` to its block's sum.
struct halve {
  unsigned* sums;
  unsigned stayers;

  __device__ void operator()(std::size_t block) const {
    __shared__ unsigned parts[threads];
    if (threadIdx.x >= stayers) return;
    parts[threadIdx.x] = 1;
    const unsigned counted = count_stayers();
    for (unsigned half = threads / 2; half != 0; half /= 2) {
      if (threadIdx.x >= half) return;
      if (threadIdx.x + half < stayers) parts[threadIdx.x] += parts[threadIdx.x + half];
      __syncthreads();
    }
    sums[block] += parts[0] + counted;
  }
};

/// Each round has one more thread stay. After the last, every sum is `total`.
struct rounds {
  static constexpr unsigned total = threads * (threads + 1);
  unsigned* sums;
  unsigned done = 0;

  __device__ void operator()(cdp::context ctx) const {
    for (unsigned block = 0; block < blocks; ++block) {
      if (sums[block] != done * (done + 1)) return ctx.fail(static_cast<int>(done));
    }
    if (done == threads) return;
    ctx.spawn_blocks<threads>(blocks, halve{sums, done + 1});
    ctx.then(rounds{sums, done + 1});
  }
};

}  // namespace leaving_blocks
