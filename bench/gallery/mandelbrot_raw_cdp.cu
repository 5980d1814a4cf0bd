// The sample's subdivision with raw launches. A tile that is divided launches a child for its
// parts. Fills and leaves are each tried both ways: as a child, and in the tile's own block.
#include "../common/launch_pool.hpp"
#include "gallery_variants.hpp"
#include "mandelbrot/pixels.cuh"

namespace bench {
namespace {

using mandelbrot::border_threads;
using mandelbrot::dwell;
using mandelbrot::leaf_pixels;
using mandelbrot::tile;
using view = mandelbrot::view<float>;

struct as_children {
  bool fills;
  bool leaves;
};

/// The case's picture has whole tiles, so every row is aligned for 16-byte stores.
__device__ void fill_tile(const view& in, const tile& area, dwell* image, dwell value,
                          unsigned first, unsigned stride) {
  const unsigned pair = value * 0x10001U;
  const unsigned row_stores = area.width / 8;
  for (unsigned i = first; i < row_stores * area.height; i += stride) {
    dwell* row = image + in.index(area.x, area.y + i / row_stores);
    reinterpret_cast<uint4*>(row)[i % row_stores] = {pair, pair, pair, pair};
  }
}

__global__ void fill_child(view in, tile area, dwell* image, dwell value) {
  fill_tile(in, area, image, value, blockIdx.x * blockDim.x + threadIdx.x, gridDim.x * blockDim.x);
}

__global__ void leaf_child(mandelbrot::draw_pixel<float> draw) { draw(threadIdx.x); }

__global__ void __launch_bounds__(border_threads)
    draw_tiles(view in, tile parent, unsigned side, dwell* image, as_children launches) {
  const tile area = parent.part(side, blockIdx.x);
  dwell border = 0;
  if (mandelbrot::draw_border(in, area, image, border) && in.may_fill(area, border)) {
    if (!launches.fills) return fill_tile(in, area, image, border, threadIdx.x, border_threads);
    if (threadIdx.x != 0) return;
    fill_child<<<side / 32, border_threads, 0, cudaStreamFireAndForget>>>(in, area, image, border);
  } else if (side > mandelbrot::leaf_side) {
    if (threadIdx.x != 0) return;
    const unsigned part = side / mandelbrot::split;
    draw_tiles<<<area.parts(part), border_threads, 0, cudaStreamFireAndForget>>>(in, area, part,
                                                                                 image, launches);
  } else {
    const mandelbrot::draw_pixel<float> draw{in, area.interior(), image};
    if (!launches.leaves) {
      for (unsigned i = threadIdx.x; i < leaf_pixels; i += border_threads) draw(i);
    } else if (threadIdx.x == 0) {
      leaf_child<<<1, leaf_pixels, 0, cudaStreamFireAndForget>>>(draw);
    }
  }
}

}  // namespace

variant mandelbrot_raw_cdp(const view& in, dwell* image, const mandelbrot::tile_counts& tiles,
                           cudaStream_t stream) {
  variant way{"raw-cdp", {}, true};
  const auto add = [&](const char* label, as_children launches) {
    const std::size_t children =
        tiles.divided + (launches.fills ? tiles.filled : 0) + (launches.leaves ? tiles.leaves : 0);
    const auto run = [=] {
      draw_tiles<<<in.whole().parts(mandelbrot::top_side), border_threads, 0, stream>>>(
          in, in.whole(), mandelbrot::top_side, image, launches);
    };
    way.settings.push_back({label, run, [=] { return size_pool_for(children); }});
  };
  add("fills and leaves in the block", {false, false});
  add("fills as children", {true, false});
  add("leaves as children", {false, true});
  add("fills and leaves as children", {true, true});
  return way;
}

}  // namespace bench
