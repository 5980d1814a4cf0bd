// The two baselines of any ragged copy: one flat copy, and CUB's batched one.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_memcpy.cuh>

#include "cub_variant.cuh"

namespace bench {

template <class T>
struct row_start {
  const unsigned* starts;
  T* data;
  __host__ __device__ T* operator()(unsigned row) const { return data + starts[row]; }
};

template <class T>
struct row_bytes {
  const unsigned* offset;
  __host__ __device__ unsigned operator()(unsigned row) const {
    return (offset[row + 1] - offset[row]) * sizeof(T);
  }
};

template <class T>
variant flat_copy(T* out, const T* in, std::size_t items, cudaStream_t stream) {
  const auto run = [=] {
    cdp::check(cudaMemcpyAsync(out, in, items * sizeof(T), cudaMemcpyDeviceToDevice, stream));
  };
  return {"floor", {{"", run}}};
}

/// Row r goes from `in + place[r]` to items `offset[r]` up to `offset[r + 1]` of `out`.
template <class T>
variant batched_copy(T* out, const unsigned* offset, const T* in, const unsigned* place,
                     unsigned rows, cudaStream_t stream) {
  return cub_variant("cub", [=](void* storage, std::size_t& bytes) {
    const thrust::counting_iterator<unsigned> row(0);
    return cub::DeviceMemcpy::Batched(
        storage, bytes, thrust::make_transform_iterator(row, row_start<const T>{place, in}),
        thrust::make_transform_iterator(row, row_start<T>{offset, out}),
        thrust::make_transform_iterator(row, row_bytes<T>{offset}), rows, stream);
  });
}

}  // namespace bench
