#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cdp/memory.hpp>
#include <cub/device/device_memcpy.cuh>

#include "cub_variant.cuh"
#include "loop_variants.cuh"

namespace bench {
namespace {

template <class T>
struct row_start {
  const unsigned* offset;
  T* data;
  __host__ __device__ T* operator()(unsigned row) const { return data + offset[row]; }
};

struct row_bytes {
  const unsigned* offset;
  __host__ __device__ unsigned operator()(unsigned row) const {
    return (offset[row + 1] - offset[row]) * sizeof(float);
  }
};

__global__ void copy_serially(ragged_copy job, bool only_chosen) {
  const unsigned row = blockIdx.x * row_threads + threadIdx.x;
  if (row >= job.rows || (only_chosen && !is_chosen(row))) return;
  copy_row(job.out, job.in, job.offset[row], job.offset[row + 1]);
}

}  // namespace

variant loop_floor(const ragged_copy& job, cudaStream_t stream) {
  const auto run = [=] {
    cdp::check(cudaMemcpyAsync(job.out, job.in, job.items * sizeof(float), cudaMemcpyDeviceToDevice,
                               stream));
  };
  return {"floor", {{"", run}}};
}

variant loop_cub(const ragged_copy& job, cudaStream_t stream) {
  return cub_variant("cub", [=](void* storage, std::size_t& bytes) {
    const thrust::counting_iterator<unsigned> rows(0);
    return cub::DeviceMemcpy::Batched(
        storage, bytes,
        thrust::make_transform_iterator(rows, row_start<const float>{job.offset, job.in}),
        thrust::make_transform_iterator(rows, row_start<float>{job.offset, job.out}),
        thrust::make_transform_iterator(rows, row_bytes{job.offset}), job.rows, stream);
  });
}

variant loop_serial(const ragged_copy& job, bool only_chosen, cudaStream_t stream) {
  const auto run = [=] {
    copy_serially<<<(job.rows - 1) / row_threads + 1, row_threads, 0, stream>>>(job, only_chosen);
  };
  return {"serial", {{"", run}}};
}

}  // namespace bench
