// The dwell of one pixel, and of a tile's border.
#pragma once

#include "view.hpp"

namespace mandelbrot {

constexpr unsigned border_threads = 4 * leaf_side;

template <class Real>
__device__ dwell dwell_at(const view<Real>& in, unsigned column, unsigned row) {
  const Real real = in.real(column);
  const Real imaginary = in.imaginary(row);
  Real x = real;
  Real y = imaginary;
  unsigned survived = 0;
#pragma unroll 8
  for (; survived < in.iterations; ++survived) {
    if (std::fma(x, x, y * y) > 4) break;
    const Real next_x = std::fma(x, x, std::fma(-y, y, real));
    y = std::fma(x + x, y, imaginary);
    x = next_x;
  }
  return survived;
}

/// Draws pixel `i` of a tile, by rows.
template <class Real>
struct draw_pixel {
  view<Real> in;
  tile area;
  dwell* image;

  __device__ void operator()(std::size_t i) const {
    const unsigned x = area.x + static_cast<unsigned>(i) % area.width;
    const unsigned y = area.y + static_cast<unsigned>(i) / area.width;
    image[in.index(x, y)] = dwell_at(in, x, y);
  }
};

/// For a block of `border_threads`. Draws the border until two dwells differ, and says whether none
/// did. A leaf's border takes one turn, so it is always drawn whole. If none did, `value` is that
/// dwell.
template <class Real>
__device__ bool draw_border(const view<Real>& in, const tile& area, dwell* image, dwell& value) {
  __shared__ dwell corner;
  const unsigned half = area.width + area.height;
  for (unsigned turn = 0; turn < 2 * half; turn += border_threads) {
    const unsigned i = turn + threadIdx.x;
    const bool is_far = i >= half;
    const unsigned along = is_far ? i - half : i;
    const bool is_row = along < area.width;
    const unsigned x = area.x + (is_row ? along : is_far ? area.width - 1 : 0);
    const unsigned y = area.y + (!is_row ? along - area.width : is_far ? area.height - 1 : 0);
    if (along < half) value = image[in.index(x, y)] = dwell_at(in, x, y);
    if (i == 0) corner = value;
    __syncthreads();
    if (__syncthreads_and(along >= half || value == corner) == 0) return false;
  }
  return true;
}

}  // namespace mandelbrot
