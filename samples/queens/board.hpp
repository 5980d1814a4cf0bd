#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace queens {

constexpr unsigned largest_size = 32;

/// The squares of the next row, a bit for each: all of them, and those that are attacked.
struct board {
  unsigned all;
  unsigned columns;
  unsigned left;
  unsigned right;

  [[nodiscard]] __host__ __device__ bool is_full() const { return columns == all; }
  [[nodiscard]] __host__ __device__ unsigned open() const {
    return all & ~(columns | left | right);
  }

  /// With a queen on the lowest of `squares`.
  [[nodiscard]] __host__ __device__ board with_first(unsigned squares) const {
    const unsigned bit = squares & (0 - squares);
    return {all, columns | bit, (left | bit) << 1, (right | bit) >> 1};
  }
};

inline board empty_board(unsigned size) { return {~0U >> (largest_size - size), 0, 0, 0}; }

/// The column of each row's queen.
struct placement {
  unsigned rows;
  std::uint8_t column[largest_size];

  [[nodiscard]] __host__ __device__ placement with(unsigned next) const {
    placement longer = *this;
    longer.column[longer.rows++] = static_cast<std::uint8_t>(next);
    return longer;
  }
};

}  // namespace queens
