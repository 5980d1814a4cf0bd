// The Mandelbrot set by border subdivision. The set is connected, so a tile whose border has one
// dwell is filled with it, and only the others are looked into.
#pragma once

#include <cdp/cdp.cuh>

#include "pixels.cuh"

namespace mandelbrot {

/// A block for each square of `side` in `parent`.
template <class Real>
struct draw_tile {
  view<Real> in;
  tile parent;
  unsigned side;
  dwell* image;

  __device__ void operator()(cdp::context ctx, std::size_t index) const {
    const tile area = parent.part(side, index);
    dwell border = 0;
    const bool is_uniform = draw_border(in, area, image, border);
    if (threadIdx.x != 0) return;

    if (is_uniform && in.may_fill(area, border)) {
      ctx.fill_2d(image + in.index(area.x, area.y), in.width * sizeof(dwell), border, area.width,
                  area.height);
    } else if (side > leaf_side) {
      ctx.spawn_blocks<border_threads>(area.parts(side / split),
                                       draw_tile{in, area, side / split, image});
    } else {
      ctx.spawn(leaf_pixels, draw_pixel<Real>{in, area.interior(), image});
    }
  }
};

/// Starts the drawing, and returns at once.
template <class Real>
void start(cdp::executor& gpu, const view<Real>& in, dwell* image) {
  gpu.run_blocks<border_threads>(in.whole().parts(top_side),
                                 draw_tile<Real>{in, in.whole(), top_side, image});
}

}  // namespace mandelbrot
