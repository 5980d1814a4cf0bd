// Row sums of any terms: those of an array, or those of a sparse product.
#include <cub/block/block_scan.cuh>

#include "row_tiles.cuh"

namespace bench {
namespace {

struct array_terms {
  const unsigned* in;
  __device__ unsigned operator()(unsigned j) const { return __ldg(in + j); }
};

struct product_terms {
  const unsigned* column;
  const float* value;
  const float* x;
  __device__ float operator()(unsigned j) const {
    return __ldg(value + j) * __ldg(x + __ldg(column + j));
  }
};

/// Of some items: the rows that start in them, and the sum since the last such start.
template <class T>
struct open_sum {
  unsigned starts;
  T sum;
};

template <unsigned Lanes, class T>
__device__ T sum_lanes(T sum) {
  for (unsigned reach = Lanes / 2; reach != 0; reach /= 2) {
    sum += __shfl_xor_sync(all_lanes, sum, reach);
  }
  return sum;
}

template <unsigned Depth, class T, class Terms>
__device__ __forceinline__ void load_tile(T (&values)[Depth], const Terms& terms, unsigned begin,
                                          unsigned length) {
  if (length == Depth * tile_threads) {
#pragma unroll
    for (unsigned k = 0; k < Depth; ++k) values[k] = terms(begin + k * tile_threads + threadIdx.x);
  } else {
#pragma unroll
    for (unsigned k = 0; k < Depth; ++k) {
      const unsigned at = k * tile_threads + threadIdx.x;
      values[k] = at < length ? terms(begin + at) : 0;
    }
  }
}

/// `Depth` is odd, so that threads read their neighbouring items from different banks.
template <unsigned Depth, class T, class Terms>
__global__ void __launch_bounds__(tile_threads)
    sum_tiles(ragged_rows shape, Terms terms, const unsigned* first_row, T* sums) {
  constexpr unsigned tile_items = Depth * tile_threads;
  const unsigned begin = blockIdx.x * tile_items;
  const unsigned length = min(shape.items - begin, tile_items);
  T values[Depth];
  load_tile(values, terms, begin, length);
  const unsigned first = __ldg(first_row + blockIdx.x);
  const unsigned last = __ldg(first_row + blockIdx.x + 1);
  __shared__ T staged[tile_items];
  if (first == last) {
    T sum = 0;
#pragma unroll
    for (const T value : values) sum += value;
    sum = sum_lanes<32>(sum);
    if (threadIdx.x % 32 == 0) staged[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(sums + first, staged[0] + staged[1] + staged[2] + staged[3]);
    return;
  }

  __shared__ unsigned starts[tile_items / 32 + 1];
  mark_row_starts(starts, shape, first, last, begin, length);
#pragma unroll
  for (unsigned k = 0; k < Depth; ++k) staged[k * tile_threads + threadIdx.x] = values[k];
  __syncthreads();
  const unsigned own = threadIdx.x * Depth;
  const unsigned bits =
      __funnelshift_r(starts[own / 32], starts[own / 32 + 1], own) & ((1U << Depth) - 1);
  open_sum<T> open{static_cast<unsigned>(__popc(bits)), 0};
#pragma unroll
  for (unsigned k = 0; k < Depth; ++k) {
    values[k] = staged[own + k];
    open.sum = (bits >> k & 1U) != 0 ? values[k] : open.sum + values[k];
  }
  using scanner = cub::BlockScan<open_sum<T>, tile_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename scanner::TempStorage storage;
  open_sum<T> all{};
  scanner(storage).ExclusiveScan(
      open, open, open_sum<T>{0, 0},
      [](const open_sum<T>& a, const open_sum<T>& b) {
        return open_sum<T>{a.starts + b.starts, b.starts != 0 ? b.sum : a.sum + b.sum};
      },
      all);
#pragma unroll
  for (unsigned k = 0; k < Depth; ++k) {
    if ((bits >> k & 1U) != 0) {
      staged[open.starts++] = open.sum;
      open.sum = 0;
    }
    open.sum += values[k];
  }
  if (threadIdx.x == tile_threads - 1) staged[open.starts] = open.sum;
  __syncthreads();
  for (unsigned row = first + threadIdx.x; row <= first + all.starts; row += tile_threads) {
    if (row == first || row == last) {
      atomicAdd(sums + row, staged[row - first]);
    } else {
      sums[row] = staged[row - first];
    }
  }
}

template <unsigned Lanes, unsigned Depth, class T, class Terms>
__global__ void __launch_bounds__(lanes_threads)
    sum_by_lanes(ragged_rows shape, Terms terms, T* sums) {
  const unsigned row =
      min(blockIdx.x * (lanes_threads / Lanes) + threadIdx.x / Lanes, shape.rows - 1);
  const unsigned end = __ldg(shape.offset + row + 1);
  unsigned j = __ldg(shape.offset + row) + threadIdx.x % Lanes;
  T sum = 0;
#pragma unroll 1
  for (; j + (Depth - 1) * Lanes < end; j += Depth * Lanes) {
#pragma unroll
    for (unsigned k = 0; k < Depth; ++k) sum += terms(j + k * Lanes);
  }
#pragma unroll 1
  for (; j < end; j += Lanes) sum += terms(j);
  sum = sum_lanes<Lanes>(sum);
  if (threadIdx.x % Lanes == 0) sums[row] = sum;
}

template <unsigned Depth, class T, class Terms>
setting by_tiles(const ragged_rows& shape, const Terms& terms, T* sums, cudaStream_t stream) {
  return merge_path(shape, Depth, sums, stream, [=](unsigned tiles, const unsigned* rows) {
    sum_tiles<Depth><<<tiles, tile_threads, 0, stream>>>(shape, terms, rows, sums);
  });
}

template <unsigned Lanes, unsigned Depth, class T, class Terms>
setting by_lanes(const ragged_rows& shape, const Terms& terms, T* sums, cudaStream_t stream) {
  return lanes_a_row(shape, Lanes, [=](unsigned blocks) {
    sum_by_lanes<Lanes, Depth><<<blocks, lanes_threads, 0, stream>>>(shape, terms, sums);
  });
}

template <class T, class Terms>
variant sum_terms(const ragged_rows& shape, const Terms& terms, T* sums, cudaStream_t stream) {
  return {"flat",
          {by_tiles<7>(shape, terms, sums, stream), by_tiles<11>(shape, terms, sums, stream),
           by_tiles<15>(shape, terms, sums, stream), by_lanes<4, 4>(shape, terms, sums, stream),
           by_lanes<32, 8>(shape, terms, sums, stream)}};
}

}  // namespace

variant sum_flat(const ragged_rows& rows, const unsigned* in, unsigned* sums, cudaStream_t stream) {
  return sum_terms(rows, array_terms{in}, sums, stream);
}

variant product_flat(const sparse_product& job, cudaStream_t stream) {
  return sum_terms(job, product_terms{job.column, job.value, job.x}, job.y, stream);
}

}  // namespace bench
