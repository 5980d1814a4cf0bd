// Whether two sets of pitched rows share a byte, in a time that does not grow with their rows.
// Tiles of one image interleave, and share none.
#pragma once

#include <cdp/detail/base/integers.hpp>

namespace cdp::detail {

/// At least one row of at least one byte. `pitch` is no less than `width`, and `pitch * rows` is
/// far from overflowing.
struct row_set {
  u64 begin;
  u64 pitch;
  u64 width;
  u64 rows;

  [[nodiscard]] __host__ __device__ u64 end() const { return begin + (rows - 1) * pitch + width; }
};

/// Whether `(first + k * stride) % modulus < limit` for any `k` from 0 to `last`.
///
/// The values rise until they wrap, so only the first and those right after a wrap can be the
/// least. Those are again such a progression, modulo `stride`. As in Euclid's algorithm, each round
/// at least halves the modulus.
__host__ __device__ inline bool progression_dips_below(u64 limit, u64 first, u64 stride, u64 last,
                                                       u64 modulus) {
  for (;;) {
    first %= modulus;
    stride %= modulus;
    if (2 * stride > modulus) {  // The same values, from the other end.
      first = (first + last * stride) % modulus;
      stride = modulus - stride;
    }
    if (first < limit) return true;
    const u64 wraps = (first + last * stride) / modulus;
    if (wraps == 0) return false;
    const u64 shift = stride - modulus % stride;
    first += shift;
    modulus = stride;
    stride = shift;
    last = wraps - 1;
  }
}

__host__ __device__ inline bool rows_overlap(const row_set& one, const row_set& other) {
  const bool is_in_order = one.begin <= other.begin;
  const row_set earlier = is_in_order ? one : other;
  const row_set later = is_in_order ? other : one;
  if (later.begin >= earlier.end()) return false;
  // A row of `later` meets one of `earlier` if its last byte is less than both their widths, less
  // one, past that row's start.
  const u64 last_row = min_of(later.rows - 1, (earlier.end() - 1 - later.begin) / later.pitch);
  return progression_dips_below(earlier.width + later.width - 1,
                                later.begin - earlier.begin + later.width - 1, later.pitch,
                                last_row, earlier.pitch);
}

}  // namespace cdp::detail
