#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "../common/cub_variant.cuh"
#include "reduce_variants.hpp"

namespace bench {

variant reduce_floor(const row_sums& job, cudaStream_t stream) {
  return cub_variant("floor", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(storage, bytes, job.in, job.sums, job.items, stream);
  });
}

variant reduce_cub(const row_sums& job, cudaStream_t stream) {
  return cub_variant("cub", [=](void* storage, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(storage, bytes, job.in, job.sums, job.rows, job.offset,
                                           job.offset + 1, stream);
  });
}

}  // namespace bench
