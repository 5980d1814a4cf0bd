// A gather: records from shuffled places to a packed buffer.
#pragma once

#include "../common/cases.hpp"

namespace bench {

/// In device memory. Record r goes from `in + place[r]` to bytes `offset[r]` up to `offset[r + 1]`
/// of `out`.
struct gather {
  const unsigned* place;
  const unsigned* offset;
  const unsigned char* in;
  unsigned char* out;
  unsigned records;
  unsigned bytes;
};

/// Copies `in` to `out` as it lies.
variant stage_floor(const gather& job, cudaStream_t stream);
variant stage_cub(const gather& job, cudaStream_t stream);
variant stage_runtime(const gather& job, cudaStream_t stream);

}  // namespace bench
