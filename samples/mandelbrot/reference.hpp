// The same picture on the host: pixel by pixel, and by subdivision.
#pragma once

#include <algorithm>
#include <vector>

#include "support/parallel.hpp"
#include "support/program/progress.hpp"
#include "view.hpp"

namespace mandelbrot {

/// An orbit that returns exactly to an earlier point never escapes, which spares most iterations.
template <class Real>
dwell host_dwell(Real real, Real imaginary, unsigned iterations) {
  Real x = real;
  Real y = imaginary;
  Real earlier_x = x;
  Real earlier_y = y;
  for (unsigned survived = 0; survived < iterations; ++survived) {
    if (std::fma(x, x, y * y) > 4) return survived;
    const Real next_x = std::fma(x, x, std::fma(-y, y, real));
    y = std::fma(x + x, y, imaginary);
    x = next_x;
    if (x == earlier_x && y == earlier_y) break;
    if (survived % 24 == 0) {
      earlier_x = x;
      earlier_y = y;
    }
  }
  return iterations;
}

template <class Real>
std::vector<dwell> every_pixel(const view<Real>& in, support::progress& progress) {
  std::vector<dwell> image(in.index(0, in.height));
  progress.start("computing every pixel on the host", in.height);
  const auto draw_row = [&](std::size_t y) {
    for (unsigned x = 0; x < in.width; ++x) {
      image[in.index(x, y)] = host_dwell(in.real(x), in.imaginary(y), in.iterations);
    }
    progress.step();
  };
  support::parallel_for(in.height, draw_row, 1);
  progress.stop();
  return image;
}

template <class Real>
void subdivide(const view<Real>& in, const tile& parent, unsigned side, std::vector<dwell>& image,
               tile_counts& tiles) {
  for (unsigned index = 0; index < parent.parts(side); ++index) {
    const tile area = parent.part(side, index);
    const auto row = [&](unsigned y) { return &image[in.index(area.x, area.y + y)]; };
    const dwell corner = *row(0);
    bool fills = in.may_fill(area, corner);
    for (unsigned x = 0; x < area.width; ++x) {
      fills = fills && row(0)[x] == corner && row(area.height - 1)[x] == corner;
    }
    for (unsigned y = 0; y < area.height; ++y) {
      fills = fills && row(y)[0] == corner && row(y)[area.width - 1] == corner;
    }
    if (fills) {
      for (unsigned y = 0; y < area.height; ++y) std::fill_n(row(y), area.width, corner);
      tiles.filled += 1;
    } else if (side > leaf_side) {
      subdivide(in, area, side / split, image, tiles);
      tiles.divided += 1;
    } else {
      tiles.leaves += 1;
    }
  }
}

/// Turns the result of `every_pixel` into that of the subdivision.
template <class Real>
tile_counts subdivide(const view<Real>& in, std::vector<dwell>& image) {
  tile_counts tiles;
  subdivide(in, in.whole(), top_side, image, tiles);
  return tiles;
}

}  // namespace mandelbrot
