// The device runtime's cudaMemcpyAsync for each record.
#include "stage_variants.hpp"

namespace bench {
namespace {

/// In batches that the default launch pool holds, joined by tail launches.
__global__ void copy_batch(gather job, unsigned first) {
  const unsigned record = first + threadIdx.x;
  if (record < job.records) {
    cudaMemcpyAsync(job.out + job.offset[record], job.in + job.place[record],
                    job.offset[record + 1] - job.offset[record], cudaMemcpyDeviceToDevice,
                    cudaStreamFireAndForget);
  }
  if (threadIdx.x == 0 && first + blockDim.x < job.records) {
    copy_batch<<<1, blockDim.x, 0, cudaStreamTailLaunch>>>(job, first + blockDim.x);
  }
}

}  // namespace

variant stage_runtime(const gather& job, cudaStream_t stream) {
  variant way{"runtime", {}};
  for (const unsigned batch : {256U, 512U}) {
    way.settings.push_back({"batches of " + std::to_string(batch),
                            [=] { copy_batch<<<1, batch, 0, stream>>>(job, 0); }});
  }
  return way;
}

}  // namespace bench
