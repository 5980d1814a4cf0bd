// Row sums of 32-bit integers, which may wrap.
#pragma once

#include "../common/cases.hpp"

namespace bench {

/// In device memory. Row r is items `offset[r]` up to `offset[r + 1]`.
struct row_sums {
  const unsigned* offset;
  const unsigned* in;
  unsigned* sums;
  unsigned rows;
  unsigned items;
};

/// Writes the sum of all rows to `sums[0]`.
variant reduce_floor(const row_sums& job, cudaStream_t stream);
variant reduce_cub(const row_sums& job, cudaStream_t stream);

}  // namespace bench
