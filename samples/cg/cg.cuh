// Conjugate gradients with Jacobi's preconditioner, as one program. Its scalars are plain locals.
#pragma once

#include <cdp/cdp.cuh>

#include "system.cuh"

namespace cg {

__device__ inline void solve(cdp::team team, const system& in) {
  const std::size_t n = in.rows;
  const cdp::scratch_buffer<double> vectors = team.scratch<double>(3 * n);
  double *x = in.x, *r = vectors.data(), *p = r + n, *q = p + n;
  const double *b = in.b, *scale = in.inverse_diagonal;

  const products first = team.sum(n, [=](std::size_t i) {
    x[i] = 0;
    r[i] = b[i];
    p[i] = scale[i] * b[i];
    return products::of(b[i], scale[i]);
  });
  products now = first;
  for (unsigned done = 0; in.goes_on(done, now, first); ++done) {
    const double curvature = team.sum(n, [=, a = in.a](std::size_t i) {
      const double direction = p[i];
      return direction * (q[i] = a.row_times(i, p));
    });
    if (!(curvature > 0)) break;  // The matrix is not positive definite.
    const products next = team.sum(n, [=, alpha = now.rz / curvature](std::size_t i) {
      const double residual = r[i] - alpha * q[i], weight = scale[i];
      x[i] += alpha * p[i];
      return products::of(r[i] = residual, weight);
    });
    const double beta = next.rz / now.rz;
    team.for_each(n, [=](std::size_t i) { p[i] = scale[i] * r[i] + beta * p[i]; });
    now = next;
  }
}

/// Starts the solver, and returns at once.
inline void start(cdp::executor& gpu, const system& in) {
  gpu.run_program([in] __device__(cdp::team team) { solve(team, in); });
}

}  // namespace cg
