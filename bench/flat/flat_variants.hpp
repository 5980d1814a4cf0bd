// The strongest flat code for work on ragged rows. Row r is items `offset[r]` up to
// `offset[r + 1]`, none is empty, and all pointers are to device memory.
#pragma once

#include <algorithm>
#include <optional>

#include "../common/cases.hpp"

namespace bench {

struct ragged_rows {
  const unsigned* offset;
  unsigned rows;
  unsigned items;
  unsigned longest;
};

/// `offset` is the host's copy of `on_device`.
inline ragged_rows view_of(const std::vector<unsigned>& offset, const unsigned* on_device) {
  ragged_rows view{on_device, static_cast<unsigned>(offset.size() - 1), offset.back(), 0};
  for (unsigned row = 0; row < view.rows; ++row) {
    view.longest = std::max(view.longest, offset[row + 1] - offset[row]);
  }
  return view;
}

/// `out[j] = in[j] * factor[row]`.
struct scaled_rows : ragged_rows {
  const float* in;
  const float* factor;
  float* out;
};

/// `y = A x`, with `columns` elements in `x`.
struct sparse_product : ragged_rows {
  unsigned columns;
  const unsigned* column;
  const float* value;
  const float* x;
  float* y;
};

variant scale_flat(const scaled_rows& job, cudaStream_t stream);
variant scale_floor(const scaled_rows& job, cudaStream_t stream);
variant sum_flat(const ragged_rows& rows, const unsigned* in, unsigned* sums, cudaStream_t stream);
variant product_flat(const sparse_product& job, cudaStream_t stream);

/// None if the build found no cuSPARSE.
std::optional<variant> product_cusparse(const sparse_product& job, cudaStream_t stream);

/// Exclusive sums of `items` integers, or of each run of equal `keys`.
variant scan_cub(const std::string& name, const unsigned* in, unsigned* out, unsigned items,
                 cudaStream_t stream);
variant scan_by_key(const unsigned* keys, const unsigned* in, unsigned* out, unsigned items,
                    cudaStream_t stream);

/// Keeps the odd ones.
variant select_cub(const unsigned* in, unsigned* out, unsigned* count, unsigned items,
                   cudaStream_t stream);

}  // namespace bench
