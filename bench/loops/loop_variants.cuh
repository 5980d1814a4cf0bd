// The ragged copy loop: out[j] = in[j] for each j of each row.
#pragma once

#include "../common/cases.hpp"
#include "support/random.hpp"

namespace bench {

/// In device memory. Row r is items `offset[r]` up to `offset[r + 1]`.
struct ragged_copy {
  const unsigned* offset;
  const float* in;
  float* out;
  unsigned rows;
  unsigned items;
};

constexpr unsigned row_threads = 256;

/// A random quarter of the rows.
__host__ __device__ inline bool is_chosen(std::size_t row) {
  return support::random_bits(3, row) % 4 == 0;
}

/// One thread's plain loop.
__device__ inline void copy_row(float* __restrict__ out, const float* __restrict__ in,
                                unsigned begin, unsigned end) {
  for (unsigned j = begin; j < end; ++j) out[j] = in[j];
}

variant loop_floor(const ragged_copy& job, cudaStream_t stream);
variant loop_cub(const ragged_copy& job, cudaStream_t stream);
variant loop_serial(const ragged_copy& job, bool only_chosen, cudaStream_t stream);

/// `offset` is the host's copy.
variant loop_raw_cdp(const ragged_copy& job, const std::vector<unsigned>& offset,
                     cudaStream_t stream);

}  // namespace bench
