#include "../common/copy_baselines.cuh"
#include "stage_variants.hpp"

namespace bench {

variant stage_floor(const gather& job, cudaStream_t stream) {
  return flat_copy(job.out, job.in, job.bytes, stream);
}

variant stage_cub(const gather& job, cudaStream_t stream) {
  return batched_copy(job.out, job.offset, job.in, job.place, job.records, stream);
}

}  // namespace bench
