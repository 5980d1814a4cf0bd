// The benchmark's trees, as every variant of a case walks them.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <vector>

#include "../common/cases.hpp"

namespace bench {

constexpr int fibonacci_of = 36;

/// Rows of queens that attack no other, as the squares that they attack in the next row.
struct alignas(16) board {
  unsigned all;
  unsigned columns;
  unsigned left;
  unsigned right;

  [[nodiscard]] __host__ __device__ bool is_full() const { return columns == all; }
  [[nodiscard]] __host__ __device__ unsigned open() const {
    return all & ~(columns | left | right);
  }
  [[nodiscard]] __host__ __device__ board with(unsigned bit) const {
    return {all, columns | bit, (left | bit) << 1, (right | bit) >> 1};
  }
};

constexpr int queens = 16;
constexpr board empty_board{(1U << queens) - 1, 0, 0, 0};

/// The ways to fill `start`, which is not full, by one thread. Its `stack` has a `board` for each
/// empty row but one, `Stride` apart. There, `all` is the squares that are still to try.
template <unsigned Stride>
__device__ unsigned finish_board(board start, board* stack) {
  unsigned found = 0;
  board* top = stack;
  board at = start;
  for (unsigned open = at.open(); open != 0;) {
    const unsigned bit = open & (0 - open);
    if (open != bit) {
      *top = {open ^ bit, at.columns, at.left, at.right};
      top += Stride;
    }
    at = at.with(bit);
    found += at.is_full() ? 1 : 0;
    open = at.open();
    if (open == 0 && top != stack) {
      top -= Stride;
      const board earlier = *top;
      open = earlier.all;
      at = {start.all, earlier.columns, earlier.left, earlier.right};
    }
  }
  return found;
}

/// A node with 0 to 4 children, by a hash of its id.
struct uneven_node {
  unsigned id;
  unsigned height;

  [[nodiscard]] __host__ __device__ unsigned children() const {
    return height == 0 ? 0 : static_cast<unsigned>(std::uint64_t{id} * 5 >> 32);
  }
  [[nodiscard]] __host__ __device__ uneven_node child(unsigned i) const {
    unsigned bits = (id + height) * 0x9e3779b1U + (i + 1) * 0x7f4a7c15U;
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    return {bits ^ bits >> 13, height - 1};
  }
};

constexpr uneven_node uneven_root{0xf0000000, 28};

bool has_openmp();

// With OpenMP tasks on every core, down to a depth of `cut_off`.
std::uint64_t fibonacci_on_cpu(int n, int cut_off);
std::uint64_t queens_on_cpu(board start, int cut_off);
std::uint64_t nodes_on_cpu(uneven_node root, int cut_off);

/// A thread for each board of six rows, which are listed beforehand.
variant queens_by_hand(std::uint64_t* found, cudaStream_t stream);

}  // namespace bench
