// One step of adaptive Simpson's rule.
#pragma once

#include "integrand.hpp"

namespace quadrature {

constexpr unsigned picture_columns = 800;

/// Five samples of a longer interval can look smooth by chance.
constexpr unsigned least_depth = 8;

/// Rounding, or a slope that is infinite, may leave an interval inaccurate however short it is.
constexpr unsigned most_depth = 40;

struct area {
  double value;
  std::uint64_t intervals;

  __host__ __device__ area operator+(const area& other) const {
    return {value + other.value, intervals + other.intervals};
  }
};

struct halves;

struct interval {
  double begin;
  double end;
  double at_begin;
  double at_middle;
  double at_end;
  double tolerance;
  unsigned depth;

  [[nodiscard]] __host__ __device__ double simpson() const {
    return (end - begin) / 6 * (at_begin + 4 * at_middle + at_end);
  }
  [[nodiscard]] __host__ __device__ halves halved(const integrand& f) const;

  [[nodiscard]] __host__ __device__ unsigned first_column(const integrand& f) const {
    return static_cast<unsigned>(begin / f.end() * picture_columns);
  }
  [[nodiscard]] __host__ __device__ unsigned last_column(const integrand& f) const {
    return static_cast<unsigned>(ceil(end / f.end() * picture_columns)) - 1;
  }
};

struct halves {
  interval left;
  interval right;
  double value;
  bool are_accurate;
};

__host__ __device__ inline halves interval::halved(const integrand& f) const {
  const double middle = (begin + end) / 2;
  const interval left{begin,     middle,        at_begin, f((begin + middle) / 2),
                      at_middle, tolerance / 2, depth + 1};
  const interval right{middle, end,           at_middle, f((middle + end) / 2),
                       at_end, tolerance / 2, depth + 1};
  const double both = left.simpson() + right.simpson();
  const double error = (both - simpson()) / 15;
  return {left, right, both + error,
          depth == most_depth || (depth >= least_depth && fabs(error) <= tolerance)};
}

inline interval whole_interval(const integrand& f, double tolerance) {
  return {integrand::begin, f.end(), f(integrand::begin), f(f.end() / 2), f(f.end()), tolerance, 0};
}

}  // namespace quadrature
