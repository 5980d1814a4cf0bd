#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_memcpy.cuh>

#include "cub_variant.cuh"
#include "stage_variants.hpp"

namespace bench {
namespace {

template <class Byte>
struct record_start {
  const unsigned* starts;
  Byte* data;
  __host__ __device__ Byte* operator()(unsigned record) const { return data + starts[record]; }
};

struct record_bytes {
  const unsigned* offset;
  __host__ __device__ unsigned operator()(unsigned record) const {
    return offset[record + 1] - offset[record];
  }
};

}  // namespace

variant stage_floor(const gather& job, cudaStream_t stream) {
  const auto run = [=] {
    cdp::check(cudaMemcpyAsync(job.out, job.in, job.bytes, cudaMemcpyDeviceToDevice, stream));
  };
  return {"floor", {{"", run}}};
}

variant stage_cub(const gather& job, cudaStream_t stream) {
  return cub_variant("cub", [=](void* storage, std::size_t& bytes) {
    const thrust::counting_iterator<unsigned> records(0);
    return cub::DeviceMemcpy::Batched(
        storage, bytes,
        thrust::make_transform_iterator(records,
                                        record_start<const unsigned char>{job.place, job.in}),
        thrust::make_transform_iterator(records, record_start<unsigned char>{job.offset, job.out}),
        thrust::make_transform_iterator(records, record_bytes{job.offset}), job.records, stream);
  });
}

}  // namespace bench
