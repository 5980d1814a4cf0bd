#include "../common/copy_baselines.cuh"
#include "row_tiles.cuh"

namespace bench {
namespace {

/// A thread issues all its loads before it knows their rows, and each warp keeps to whole lines.
template <unsigned Depth>
__global__ void __launch_bounds__(tile_threads)
    scale_tiles(scaled_rows job, const unsigned* first_row) {
  constexpr unsigned tile_items = Depth * tile_threads;
  const unsigned begin = blockIdx.x * tile_items;
  const unsigned length = min(job.items - begin, tile_items);
  const unsigned lane = threadIdx.x % 32;
  const unsigned own = threadIdx.x / 32 * Depth * 32 + lane;
  float values[Depth];
#pragma unroll
  for (unsigned k = 0; k < Depth; ++k) {
    if (own + k * 32 < length) values[k] = __ldg(&job.in[begin + own + k * 32]);
  }
  unsigned row = __ldg(first_row + blockIdx.x);
  const unsigned last = __ldg(first_row + blockIdx.x + 1);
  if (row == last) {
    const float factor = __ldg(job.factor + row);
#pragma unroll
    for (unsigned k = 0; k < Depth; ++k) job.out[begin + own + k * 32] = values[k] * factor;
    return;
  }

  __shared__ unsigned starts[tile_items / 32];
  mark_row_starts(starts, job, row, last, begin, length);
  unsigned earlier = 0;
  for (unsigned word = lane; word < own / 32; word += 32) earlier += __popc(starts[word]);
  for (unsigned reach = 16; reach != 0; reach /= 2) {
    earlier += __shfl_xor_sync(all_lanes, earlier, reach);
  }
  row += earlier;
#pragma unroll
  for (unsigned k = 0; k < Depth; ++k) {
    const unsigned bits = starts[own / 32 + k];
    values[k] *= __ldg(job.factor + row + __popc(bits << (31 - lane)));
    row += __popc(bits);
  }
#pragma unroll
  for (unsigned k = 0; k < Depth; ++k) {
    if (own + k * 32 < length) job.out[begin + own + k * 32] = values[k];
  }
}

template <unsigned Lanes, unsigned Depth>
__global__ void __launch_bounds__(lanes_threads) scale_by_lanes(scaled_rows job) {
  const unsigned row = blockIdx.x * (lanes_threads / Lanes) + threadIdx.x / Lanes;
  if (row >= job.rows) return;
  const unsigned end = __ldg(job.offset + row + 1);
  const float factor = __ldg(job.factor + row);
  for (unsigned j = __ldg(job.offset + row) + threadIdx.x % Lanes; j < end; j += Lanes * Depth) {
    float values[Depth];
#pragma unroll
    for (unsigned k = 0; k < Depth; ++k) {
      if (j + k * Lanes < end) values[k] = __ldg(&job.in[j + k * Lanes]);
    }
#pragma unroll
    for (unsigned k = 0; k < Depth; ++k) {
      if (j + k * Lanes < end) job.out[j + k * Lanes] = values[k] * factor;
    }
  }
}

template <unsigned Depth>
setting by_tiles(const scaled_rows& job, cudaStream_t stream) {
  return merge_path<float>(job, Depth, nullptr, stream, [=](unsigned tiles, const unsigned* rows) {
    scale_tiles<Depth><<<tiles, tile_threads, 0, stream>>>(job, rows);
  });
}

template <unsigned Lanes, unsigned Depth>
setting by_lanes(const scaled_rows& job, cudaStream_t stream) {
  return lanes_a_row(job, Lanes, [=](unsigned blocks) {
    scale_by_lanes<Lanes, Depth><<<blocks, lanes_threads, 0, stream>>>(job);
  });
}

}  // namespace

variant scale_flat(const scaled_rows& job, cudaStream_t stream) {
  return {"flat",
          {by_tiles<8>(job, stream), by_tiles<12>(job, stream), by_lanes<4, 4>(job, stream),
           by_lanes<32, 8>(job, stream)}};
}

variant scale_floor(const scaled_rows& job, cudaStream_t stream) {
  return flat_copy(job.out, job.in, job.items, stream);
}

}  // namespace bench
