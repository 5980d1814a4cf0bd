#pragma once

#include <cdp/detail/base/standard.hpp>
#include <cdp/source_location.hpp>

namespace cdp {

class shape;

/// The one-dimensional shape with at least one thread for each of `count` items. Launching it with
/// a count of zero runs nothing.
__host__ __device__ shape cover(std::size_t count, unsigned threads_per_block,
                                std::size_t shared_bytes = 0,
                                source_location where = source_location::current());

/// What goes between `<<<` and `>>>`: `{grid, block}` or `{grid, block, shared_bytes}`.
/// It also carries the caller's line, because no default argument can follow a kernel's arguments.
class shape {
 public:
  __host__ __device__ shape(dim3 grid, dim3 block, std::size_t shared_bytes = 0,
                            source_location where = source_location::current())
      : grid_(grid), block_(block), shared_bytes_(shared_bytes), where_(where) {}

  /// In blocks.
  [[nodiscard]] __host__ __device__ dim3 grid() const { return grid_; }

  /// In threads.
  [[nodiscard]] __host__ __device__ dim3 block() const { return block_; }

  /// The dynamic shared memory of each block.
  [[nodiscard]] __host__ __device__ std::size_t shared_bytes() const { return shared_bytes_; }

  /// The place that a fault of this launch names.
  [[nodiscard]] __host__ __device__ source_location where() const { return where_; }

  /// True for `cover(0, ...)` alone. A grid of zero blocks written by hand is a mistake, and a
  /// fault.
  [[nodiscard]] __host__ __device__ bool covers_nothing() const { return covers_nothing_; }

 private:
  friend __host__ __device__ shape cover(std::size_t, unsigned, std::size_t, source_location);

  dim3 grid_;
  dim3 block_;
  std::size_t shared_bytes_;
  source_location where_;
  bool covers_nothing_ = false;
};

inline __host__ __device__ shape cover(std::size_t count, unsigned threads_per_block,
                                       std::size_t shared_bytes, source_location where) {
  const std::size_t blocks =
      count == 0 || threads_per_block == 0 ? 0 : (count - 1) / threads_per_block + 1;
  // Saturating turns too large a count into a refused shape, where truncating would lose items.
  constexpr unsigned most = ~0U;
  shape result(blocks > most ? most : static_cast<unsigned>(blocks), threads_per_block,
               shared_bytes, where);
  result.covers_nothing_ = count == 0;
  return result;
}

}  // namespace cdp
