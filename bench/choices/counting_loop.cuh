// A loop that runs one step a turn, and then tests the last value that the step wrote.
#pragma once

#include "../common/cases.hpp"

namespace bench {

struct counting_loop {
  static constexpr unsigned threads = 256;
  unsigned* counts;
  unsigned items;
  unsigned turns;

  [[nodiscard]] __host__ __device__ unsigned blocks() const { return (items - 1) / threads + 1; }
  [[nodiscard]] __host__ __device__ const unsigned* last() const { return counts + items - 1; }
  [[nodiscard]] __device__ bool goes_on() const { return *last() < turns; }

  /// For each thread of a grid of `blocks()`.
  __device__ void count() const {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    if (i < items) counts[i] += 1;
  }
};

variant counting_host_loop(const counting_loop& loop, cudaStream_t stream);
variant counting_graph(const counting_loop& loop, cudaStream_t stream);

}  // namespace bench
