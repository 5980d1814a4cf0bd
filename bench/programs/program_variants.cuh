#pragma once

#include "../common/cases.hpp"
#include "cg/system.cuh"
#include "sssp/piles.cuh"

namespace bench {

/// `host-loop`, `batched` and `graph`.
std::vector<variant> cg_baselines(const cg::system& in, cudaStream_t stream);

variant sssp_host_loop(const sssp::job& given, cudaStream_t stream);

/// A loop that waits for one child a turn, and tests the last value that it wrote.
struct counting_loop {
  static constexpr unsigned items = 1U << 16;
  static constexpr unsigned threads = 256;
  static constexpr unsigned turns = 1000;
  unsigned* counts;

  __device__ void count() const { counts[blockIdx.x * threads + threadIdx.x] += 1; }
  [[nodiscard]] __host__ __device__ const unsigned* last() const { return counts + items - 1; }
};

variant counting_host_loop(const counting_loop& loop, cudaStream_t stream);

}  // namespace bench
