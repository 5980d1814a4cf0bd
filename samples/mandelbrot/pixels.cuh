// The dwell of one pixel, and of a tile's border.
#pragma once

#include "view.hpp"

namespace mandelbrot {

constexpr unsigned border_threads = 4 * leaf_side;
constexpr unsigned leaf_pixels = leaf_side * leaf_side;

template <class Real>
struct orbit {
  Real x;
  Real y;

  [[nodiscard]] __device__ Real norm() const { return std::fma(x, x, y * y); }
  [[nodiscard]] __device__ orbit next(const orbit& c) const {
    return {std::fma(x, x, std::fma(-y, y, c.x)), std::fma(x + x, y, c.y)};
  }
};

template <class Real>
__device__ dwell dwell_at(const view<Real>& in, unsigned column, unsigned row) {
  constexpr unsigned stride = 8;
  const orbit<Real> c{in.real(column), in.imaginary(row)};
  orbit<Real> z = c;
  unsigned survived = 0;
  // An orbit that escapes stays out, so one test serves a stride. Its margin allows for rounding.
  for (; survived + stride <= in.iterations; survived += stride) {
    orbit<Real> ahead = z;
    for (unsigned k = 0; k < stride; ++k) ahead = ahead.next(c);
    const bool is_well_inside = ahead.norm() < static_cast<Real>(3.9);
    if (!is_well_inside) break;
    z = ahead;
  }
  for (; survived < in.iterations && z.norm() <= 4; ++survived) z = z.next(c);
  return survived;
}

/// Draws pixel `i` of `leaf_side` squared, if it is in `area`. They go by strips of 8, so that a
/// warp's pixels are close together and take about as long as each other.
template <class Real>
struct draw_pixel {
  view<Real> in;
  tile area;
  dwell* image;

  __device__ void operator()(unsigned i) const {
    const unsigned x = i / (8 * leaf_side) * 8 + i % 8;
    const unsigned y = i / 8 % leaf_side;
    if (x >= area.width || y >= area.height) return;
    image[in.index(area.x + x, area.y + y)] = dwell_at(in, area.x + x, area.y + y);
  }
};

/// For a block of `border_threads`. Draws the border until two dwells differ, and says whether none
/// did. A leaf's border takes one turn, so it is always drawn whole. If none did, `value` is that
/// dwell.
template <class Real>
__device__ bool draw_border(const view<Real>& in, const tile& area, dwell* image, dwell& value) {
  const unsigned half = area.width + area.height;
  for (unsigned turn = 0; turn < 2 * half; turn += border_threads) {
    const unsigned i = turn + threadIdx.x;
    const bool is_far = i >= half;
    const unsigned along = is_far ? i - half : i;
    const bool is_row = along < area.width;
    const unsigned x = area.x + (is_row ? along : is_far ? area.width - 1 : 0);
    const unsigned y = area.y + (!is_row ? along - area.width : is_far ? area.height - 1 : 0);
    if (along < half) value = image[in.index(x, y)] = dwell_at(in, x, y);
    __syncthreads();
    const dwell corner = image[in.index(area.x, area.y)];
    if (__syncthreads_and(along >= half || value == corner) == 0) return false;
  }
  return true;
}

}  // namespace mandelbrot
