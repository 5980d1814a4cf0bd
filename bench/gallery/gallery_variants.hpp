// What the samples are measured against. Pointers are to device memory.
#pragma once

#include "../common/cases.hpp"
#include "mandelbrot/view.hpp"
#include "quadtree/tree.hpp"

namespace bench {

/// Compares on the GPU, which spares reading large results back.
bool same_words(const void* a, const void* b, std::size_t bytes);

variant sort_cub(unsigned* keys, unsigned count, cudaStream_t stream);
variant sort_radix(const unsigned* unsorted, unsigned* keys, unsigned count, cudaStream_t stream);

variant mandelbrot_per_pixel(const mandelbrot::view<float>& in, mandelbrot::dwell* image,
                             cudaStream_t stream);

/// `tiles` tells how many children the launch pool must hold.
variant mandelbrot_raw_cdp(const mandelbrot::view<float>& in, mandelbrot::dwell* image,
                           const mandelbrot::tile_counts& tiles, cudaStream_t stream);

/// `expected` tells how many children the launch pool must hold.
variant quadtree_raw_cdp(support::point* points, support::point* spare, unsigned leaf_points,
                         quadtree::node* root, const quadtree::host_tree& expected,
                         cudaStream_t stream);

}  // namespace bench
