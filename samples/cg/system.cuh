// A linear system in device memory, and what a solver leaves.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace cg {

/// In compressed rows.
struct matrix {
  const unsigned* offset;
  const unsigned* column;
  const double* value;

  /// In batches, so that a batch's loads are in flight together.
  [[nodiscard]] __device__ double row_times(std::size_t row, const double* vector) const {
    constexpr unsigned batch = 8;
    double sum = 0;
    const unsigned end = offset[row + 1];
#pragma unroll 1
    for (unsigned first = offset[row]; first < end; first += batch) {
      unsigned columns[batch];
      double terms[batch];
      for (unsigned k = 0; k < batch; ++k) columns[k] = first + k < end ? column[first + k] : 0;
      for (unsigned k = 0; k < batch; ++k) terms[k] = first + k < end ? value[first + k] : 0;
      for (unsigned k = 0; k < batch; ++k) terms[k] *= first + k < end ? vector[columns[k]] : 0;
      for (const double term : terms) sum += term;
    }
    return sum;
  }
};

/// The residual r times z, its preconditioned form, and times itself.
struct products {
  double rz;
  double rr;

  /// One row's terms.
  __device__ static products of(double r, double inverse_diagonal) {
    return {r * inverse_diagonal * r, r * r};
  }

  __host__ __device__ products operator+(const products& other) const {
    return {rz + other.rz, rr + other.rr};
  }
};

/// A x = b.
struct system {
  std::size_t rows;
  matrix a;
  const double* inverse_diagonal;
  const double* b;
  double tolerance;  ///< For the residual's length, relative to b's.
  unsigned most_iterations;

  double* x;
  unsigned* iterations;
  double* squared_residuals;  ///< Before each iteration, and after the last.

  /// Notes the residual after `done` iterations, and says whether another is needed.
  [[nodiscard]] __device__ bool goes_on(unsigned done, products now, products first) const {
    squared_residuals[done] = now.rr;
    *iterations = done;
    return now.rr > first.rr * tolerance * tolerance && done < most_iterations;
  }
};

}  // namespace cg
