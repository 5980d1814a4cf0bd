// Two ways to flatten ragged rows by hand: a merge path of equal tiles, and a few lanes a row.
#pragma once

#include <cdp/memory.hpp>
#include <memory>

#include "flat_variants.hpp"

namespace bench {

constexpr unsigned all_lanes = 0xffffffffU;
constexpr unsigned tile_threads = 128;
constexpr unsigned lanes_threads = 256;

/// With a longer row, a few lanes a row cannot be the best setting.
constexpr unsigned longest_for_lanes = 1U << 16;

/// `first_row[t]` becomes the row of tile t's first item, and `rows` past the last. Tiles add to
/// the `sums` of those rows, so it clears them.
template <class T>
__global__ void find_first_rows(ragged_rows shape, unsigned tile_items, unsigned tiles,
                                unsigned* first_row, T* sums) {
  const unsigned tile = blockIdx.x * tile_threads + threadIdx.x;
  if (tile == 0) first_row[tiles] = shape.rows;
  if (tile >= tiles) return;
  unsigned low = 0;
  for (unsigned high = shape.rows; high - low > 1;) {
    const unsigned middle = (low + high) / 2;
    (__ldg(shape.offset + middle) <= tile * tile_items ? low : high) = middle;
  }
  first_row[tile] = low;
  if (sums != nullptr) sums[low] = 0;
}

/// For a whole block: a bit for each item of its tile, but the first, that starts a row.
template <unsigned Words>
__device__ void mark_row_starts(unsigned (&starts)[Words], const ragged_rows& shape, unsigned first,
                                unsigned last, unsigned begin, unsigned length) {
  if (threadIdx.x < Words) starts[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned row = first + 1 + threadIdx.x; row <= last; row += tile_threads) {
    const unsigned at = __ldg(shape.offset + row) - begin;
    if (at < length) atomicOr(&starts[at / 32], 1U << at % 32);
  }
  __syncthreads();
}

/// `launch(tiles, first_row)` starts the kernel whose threads each have `depth` items.
template <class T, class Launch>
setting merge_path(const ragged_rows& shape, unsigned depth, T* sums, cudaStream_t stream,
                   const Launch& launch) {
  const unsigned tile_items = depth * tile_threads;
  const unsigned tiles = (shape.items - 1) / tile_items + 1;
  const auto first_row = std::make_shared<cdp::device_buffer<unsigned>>(tiles + 1);
  return {"merge path, " + std::to_string(depth) + " a thread", [=] {
            find_first_rows<<<(tiles - 1) / tile_threads + 1, tile_threads, 0, stream>>>(
                shape, tile_items, tiles, first_row->data(), sums);
            launch(tiles, first_row->data());
          }};
}

/// `launch(blocks)` starts the kernel that has `lanes` for each row.
template <class Launch>
setting lanes_a_row(const ragged_rows& shape, unsigned lanes, const Launch& launch) {
  return {std::to_string(lanes) + " lanes a row",
          [=] { launch((shape.rows - 1) / (lanes_threads / lanes) + 1); },
          [=] { return shape.longest <= longest_for_lanes; }};
}

}  // namespace bench
