#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cdp/memory.hpp>
#include <cub/device/device_memcpy.cuh>
#include <memory>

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

void batched_copy(const ragged_copy& job, void* storage, std::size_t& bytes, cudaStream_t stream) {
  const thrust::counting_iterator<unsigned> rows(0);
  cdp::check(cub::DeviceMemcpy::Batched(
      storage, bytes,
      thrust::make_transform_iterator(rows, row_start<const float>{job.offset, job.in}),
      thrust::make_transform_iterator(rows, row_start<float>{job.offset, job.out}),
      thrust::make_transform_iterator(rows, row_bytes{job.offset}), job.rows, stream));
}

__global__ void copy_serially(ragged_copy job) {
  const unsigned row = blockIdx.x * row_threads + threadIdx.x;
  if (row < job.rows) copy_row(job.out, job.in, job.offset[row], job.offset[row + 1]);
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
  std::size_t needed = 0;
  batched_copy(job, nullptr, needed, stream);
  const auto storage = std::make_shared<thrust::device_vector<char>>(needed);
  const auto run = [=] {
    std::size_t bytes = storage->size();
    batched_copy(job, storage->data().get(), bytes, stream);
  };
  return {"cub", {{"", run}}};
}

variant loop_serial(const ragged_copy& job, cudaStream_t stream) {
  const auto run = [=] {
    copy_serially<<<(job.rows - 1) / row_threads + 1, row_threads, 0, stream>>>(job);
  };
  return {"serial", {{"", run}}};
}

}  // namespace bench
