// Conjugate gradients with Jacobi's preconditioner, as one program. Its scalars are plain locals.
#pragma once

#include <cdp/cdp.cuh>

#include "system.cuh"

namespace cg {

__device__ inline void solve(cdp::team team, const system& in) {
  const std::size_t n = in.rows;
  const cdp::scratch_buffer<double> vectors = team.scratch<double>(3 * n);
  double* const r = vectors.data();
  double* const p = r + n;
  double* const q = p + n;
  double* const x = in.x;
  const double* const scale = in.inverse_diagonal;

  products now = team.sum(n, [=, b = in.b](std::size_t i) {
    x[i] = 0;
    r[i] = b[i];
    p[i] = scale[i] * b[i];
    return products{b[i] * p[i], b[i] * b[i]};
  });
  const double goal = now.rr * in.tolerance * in.tolerance;
  unsigned done = 0;
  for (; now.rr > goal && done < in.most_iterations; ++done) {
    in.squared_residuals[done] = now.rr;
    const double curvature = team.sum(n, [=, a = in.a](std::size_t i) {
      const double product = a.row_times(i, p);
      const double term = p[i] * product;
      q[i] = product;
      return term;
    });
    if (!(curvature > 0)) break;  // The matrix is not positive definite.
    const double alpha = now.rz / curvature;
    const products next = team.sum(n, [=](std::size_t i) {
      const double residual = r[i] - alpha * q[i];
      const products terms{residual * scale[i] * residual, residual * residual};
      x[i] += alpha * p[i];
      r[i] = residual;
      return terms;
    });
    const double beta = next.rz / now.rz;
    team.for_each(n, [=](std::size_t i) { p[i] = scale[i] * r[i] + beta * p[i]; });
    now = next;
  }
  in.squared_residuals[done] = now.rr;
  *in.iterations = done;
}

/// Starts the solver, and returns at once.
inline void start(cdp::executor& gpu, const system& in) {
  gpu.run_program([in] __device__(cdp::team team) { solve(team, in); });
}

}  // namespace cg
