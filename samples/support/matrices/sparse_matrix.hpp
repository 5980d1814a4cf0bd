#pragma once

#include <cstddef>
#include <vector>

namespace support {

struct matrix_entry {
  unsigned row;
  unsigned column;
  double value;
};

/// A square matrix in compressed rows: row r has the entries from `offset[r]` up to
/// `offset[r + 1]`, in the order of their columns. As a graph, each entry is an arc and its weight.
struct sparse_matrix {
  std::vector<unsigned> offset;
  std::vector<unsigned> column;
  std::vector<double> value;

  [[nodiscard]] std::size_t rows() const { return offset.size() - 1; }

  /// 0 where it has no entry.
  [[nodiscard]] double at(unsigned row, unsigned wanted) const;

  [[nodiscard]] std::vector<double> times(const std::vector<double>& vector) const;
};

/// Entries in the same place become one, whose value is `merge(a, b)`. Throws bad_input if there
/// are 2^32 or more.
sparse_matrix compress(std::size_t rows, std::vector<matrix_entry> entries,
                       double (*merge)(double, double));

/// The five-point Laplacian of a grid of side × side points.
sparse_matrix laplacian(unsigned side);

}  // namespace support
