// The same method on the host, and the check of any solution.
#pragma once

#include <cmath>
#include <numeric>
#include <vector>

#include "support/matrices/sparse_matrix.hpp"

namespace cg {

struct solution {
  std::vector<double> x;
  std::vector<double> squared_residuals;  ///< As the method updates them, from the first on.

  [[nodiscard]] std::size_t iterations() const { return squared_residuals.size() - 1; }

  /// Relative to the first, which is b.
  [[nodiscard]] double relative(double squared) const {
    return squared == 0 ? 0 : std::sqrt(squared / squared_residuals.front());
  }
};

inline double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

struct problem {
  support::sparse_matrix a;
  std::vector<double> inverse_diagonal;
  std::vector<double> b;
  double tolerance = 0;
  unsigned most_iterations = 0;

  /// Computed anew from x, and relative to b.
  [[nodiscard]] double true_residual(const solution& found) const {
    std::vector<double> r = a.times(found.x);
    for (std::size_t i = 0; i < r.size(); ++i) r[i] -= b[i];
    return found.relative(dot(r, r));
  }

  [[nodiscard]] solution solve_on_host() const {
    const std::size_t n = b.size();
    std::vector<double> r = b;
    std::vector<double> z(n);
    std::vector<double> p(n);
    solution found{std::vector<double>(n), {dot(r, r)}};
    double last_rz = 1;
    while (found.relative(found.squared_residuals.back()) > tolerance &&
           found.iterations() < most_iterations) {
      for (std::size_t i = 0; i < n; ++i) z[i] = inverse_diagonal[i] * r[i];
      const double rz = dot(r, z);
      for (std::size_t i = 0; i < n; ++i) p[i] = z[i] + rz / last_rz * p[i];
      last_rz = rz;
      const std::vector<double> q = a.times(p);
      const double curvature = dot(p, q);
      if (!(curvature > 0)) break;
      for (std::size_t i = 0; i < n; ++i) {
        found.x[i] += rz / curvature * p[i];
        r[i] -= rz / curvature * q[i];
      }
      found.squared_residuals.push_back(dot(r, r));
    }
    return found;
  }
};

}  // namespace cg
