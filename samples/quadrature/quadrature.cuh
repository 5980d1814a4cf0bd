// Adaptive integration by Simpson's rule. An interval that is not yet accurate forks its halves,
// and joins their areas.
#pragma once

#include <cdp/cdp.cuh>

#include "interval.hpp"

namespace quadrature {

/// The pointer is to device memory.
struct problem {
  integrand f;
  unsigned* depths;  ///< For each column of the picture, the most halvings there.
};

struct integrate {
  interval at;

  __device__ area operator()(cdp::branch<integrate> tree) const {
    const auto& [f, depths] = tree.input<problem>();
    const halves parts = at.halved(f);
    if (!parts.are_accurate) {
      tree.fork({parts.left});
      tree.fork({parts.right});
      return {0, 0};
    }
    for (unsigned i = at.first_column(f); i <= at.last_column(f); ++i) {
      if (depths[i] < at.depth) atomicMax(&depths[i], at.depth);
    }
    return {parts.value, 1};
  }

  /// The tree fixes the order of these sums, so each run has the same rounding.
  [[nodiscard]] __device__ static area join(area /*own*/, cdp::results<area> parts) {
    return parts[0] + parts[1];
  }
};

/// Starts the integration, and returns at once.
inline void start(cdp::executor& gpu, const problem& given, double tolerance, area* total) {
  gpu.with_input(given).recurse(integrate{whole_interval(given.f, tolerance)}, total);
}

}  // namespace quadrature
