#include "support/matrices/sparse_matrix.hpp"

#include <algorithm>
#include <climits>
#include <numeric>
#include <tuple>

#include "support/text/bad_input.hpp"

namespace support {

double sparse_matrix::at(unsigned row, unsigned wanted) const {
  const auto end = column.begin() + offset[row + 1];
  const auto found = std::lower_bound(column.begin() + offset[row], end, wanted);
  return found != end && *found == wanted ? value[found - column.begin()] : 0;
}

std::vector<double> sparse_matrix::times(const std::vector<double>& vector) const {
  std::vector<double> product(rows());
  for (std::size_t row = 0; row < rows(); ++row) {
    for (unsigned k = offset[row]; k < offset[row + 1]; ++k) {
      product[row] += value[k] * vector[column[k]];
    }
  }
  return product;
}

sparse_matrix compress(std::size_t rows, std::vector<matrix_entry> entries,
                       double (*merge)(double, double)) {
  // A few to spare, so that a sample's strides cannot wrap.
  if (entries.size() > UINT_MAX - 1024) {
    throw bad_input("the input is too large: the limit is 2^32 entries or arcs.");
  }
  const auto place = [](const matrix_entry& entry) { return std::tie(entry.row, entry.column); };
  std::stable_sort(entries.begin(), entries.end(),
                   [&](const auto& a, const auto& b) { return place(a) < place(b); });
  sparse_matrix made{std::vector<unsigned>(rows + 1), {}, {}};
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const matrix_entry& entry = entries[i];
    if (i != 0 && place(entry) == place(entries[i - 1])) {
      made.value.back() = merge(made.value.back(), entry.value);
      continue;
    }
    ++made.offset[entry.row + 1];
    made.column.push_back(entry.column);
    made.value.push_back(entry.value);
  }
  std::partial_sum(made.offset.begin(), made.offset.end(), made.offset.begin());
  return made;
}

sparse_matrix laplacian(unsigned side) {
  sparse_matrix made{{0}, {}, {}};
  const auto add = [&](bool is_inside, unsigned column, double value) {
    if (!is_inside) return;
    made.column.push_back(column);
    made.value.push_back(value);
  };
  for (unsigned row = 0; row < side * side; ++row) {
    add(row >= side, row - side, -1);
    add(row % side != 0, row - 1, -1);
    add(true, row, 4);
    add((row + 1) % side != 0, row + 1, -1);
    add(row + side < side * side, row + side, -1);
    made.offset.push_back(static_cast<unsigned>(made.column.size()));
  }
  return made;
}

}  // namespace support
