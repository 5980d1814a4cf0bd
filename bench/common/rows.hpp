// Ragged rows, and data to put in them.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "cases.hpp"
#include "support/random.hpp"

namespace bench {

struct row_shape {
  const char* name;
  unsigned rows;
  double scale;
  double alpha;  // Of the Pareto distribution; 0 makes every row `scale` long.
};

constexpr row_shape row_shapes[] = {{"pareto-1.1", 1U << 18, 32, 1.1},
                                    {"pareto-1.3", 1U << 22, 8, 1.3},
                                    {"uniform-16", 1U << 22, 16, 0},
                                    {"uniform-4096", 1U << 15, 4096, 0}};

constexpr row_shape small_shape{"small", 1U << 15, 8, 1.3};

/// A case for each of `row_shapes`, whose name follows `prefix`.
inline std::vector<bench_case> for_each_shape(const std::string& prefix,
                                              prepared_case (*prepare)(const row_shape&,
                                                                       cudaStream_t)) {
  std::vector<bench_case> cases;
  for (const row_shape& shape : row_shapes) {
    cases.push_back(
        {prefix + shape.name, [=](cudaStream_t stream) { return prepare(shape, stream); }});
  }
  return cases;
}

/// Row r is items `offset[r]` up to `offset[r + 1]`.
inline std::vector<unsigned> row_offsets(const row_shape& shape) {
  std::vector<unsigned> offset{0};
  for (unsigned row = 0; row < shape.rows; ++row) {
    const double uniform =
        std::ldexp(static_cast<double>((support::random_bits(1, row) >> 11) + 1), -53);
    const double length = shape.alpha == 0
                              ? shape.scale
                              : std::min(1e7, shape.scale / std::pow(uniform, 1 / shape.alpha));
    offset.push_back(offset.back() + static_cast<unsigned>(length));
  }
  return offset;
}

/// From 1 to `Most`, so never 0, and never the poison of all ones.
template <class T, unsigned Most>
struct random_value {
  __host__ __device__ T operator()(std::size_t i) const {
    return static_cast<T>(1 + support::random_bits(2, i) % Most);
  }
};

}  // namespace bench
