// What is drawn, and how it is divided into tiles.
#pragma once

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstdint>

namespace mandelbrot {

/// The iterations that a pixel survives.
using dwell = std::uint16_t;

constexpr unsigned top_side = 512;
constexpr unsigned split = 4;
constexpr unsigned leaf_side = 32;

struct tile {
  unsigned x;
  unsigned y;
  unsigned width;
  unsigned height;

  /// How many squares of `side` cover it.
  [[nodiscard]] __host__ __device__ unsigned parts(unsigned side) const {
    return ((width - 1) / side + 1) * ((height - 1) / side + 1);
  }

  [[nodiscard]] __host__ __device__ tile part(unsigned side, unsigned index) const {
    const unsigned columns = (width - 1) / side + 1;
    const unsigned right = index % columns * side;
    const unsigned down = index / columns * side;
    return {x + right, y + down, width - right < side ? width - right : side,
            height - down < side ? height - down : side};
  }

  [[nodiscard]] __host__ __device__ tile interior() const {
    return {x + 1, y + 1, width > 2 ? width - 2 : 0, height > 2 ? height - 2 : 0};
  }
};

struct tile_counts {
  std::size_t filled = 0;
  std::size_t divided = 0;
  std::size_t leaves = 0;  ///< Drawn pixel by pixel.
};

/// Every multiply-add on a view is an explicit `fma`, so that the host and the GPU round alike.
template <class Real>
struct view {
  Real left;
  Real top;
  Real step;  ///< From one pixel to the next.
  unsigned width;
  unsigned height;
  unsigned iterations;

  [[nodiscard]] __host__ __device__ tile whole() const { return {0, 0, width, height}; }
  [[nodiscard]] __host__ __device__ std::size_t index(unsigned x, unsigned y) const {
    return std::size_t{y} * width + x;
  }
  [[nodiscard]] __host__ __device__ Real real(unsigned x) const {
    return std::fma(static_cast<Real>(x), step, left);
  }
  [[nodiscard]] __host__ __device__ Real imaginary(unsigned y) const {
    return std::fma(static_cast<Real>(y), -step, top);
  }

  /// Whether a border of one dwell means the same inside. It does not if it may ring the whole set.
  [[nodiscard]] __host__ __device__ bool may_fill(const tile& area, dwell border) const {
    return border == iterations || real(area.x) > 0 || real(area.x + area.width - 1) < 0 ||
           imaginary(area.y) < 0 || imaginary(area.y + area.height - 1) > 0;
  }
};

}  // namespace mandelbrot
