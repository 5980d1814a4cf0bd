// Functions that are hard to integrate in equal steps, each with its integral in closed form.
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstdint>

namespace quadrature {

enum class function : std::uint8_t {
  peaks,  ///< Three bumps of height 1, each a tenth as wide as the last.
  root,   ///< The square root, whose slope at 0 is infinite.
  chirp,  ///< sin(x^2), times 2x.
};

struct integrand {
  function which;

  static constexpr double begin = 0;
  [[nodiscard]] __host__ __device__ double end() const { return which == function::chirp ? 12 : 1; }

  __host__ __device__ double operator()(double x) const {
    if (which == function::root) return sqrt(x);
    if (which == function::chirp) return 2 * x * sin(x * x);
    double sum = 0;
    for (int i = 0; i < peaks; ++i) {
      const double away = (x - centre(i)) / width(i);
      sum += 1 / (1 + away * away);
    }
    return sum;
  }

  [[nodiscard]] double exact_integral() const {
    if (which == function::root) return 2.0 / 3;
    if (which == function::chirp) return 1 - std::cos(end() * end());
    double sum = 0;
    for (int i = 0; i < peaks; ++i) {
      sum += width(i) * (std::atan((1 - centre(i)) / width(i)) + std::atan(centre(i) / width(i)));
    }
    return sum;
  }

 private:
  static constexpr int peaks = 3;
  [[nodiscard]] __host__ __device__ static double centre(int i) { return 0.2 + 0.3 * i; }
  [[nodiscard]] __host__ __device__ static double width(int i) {
    return i == 0 ? 0.05 : i == 1 ? 0.005 : 0.0005;
  }
};

}  // namespace quadrature
