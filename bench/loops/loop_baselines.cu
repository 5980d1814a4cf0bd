#include "../common/copy_baselines.cuh"
#include "loop_variants.cuh"

namespace bench {
namespace {

__global__ void copy_serially(ragged_copy job, bool only_chosen) {
  const unsigned row = blockIdx.x * row_threads + threadIdx.x;
  if (row >= job.rows || (only_chosen && !is_chosen(row))) return;
  copy_row(job.out, job.in, job.offset[row], job.offset[row + 1]);
}

}  // namespace

variant loop_floor(const ragged_copy& job, cudaStream_t stream) {
  return flat_copy(job.out, job.in, job.items, stream);
}

variant loop_cub(const ragged_copy& job, cudaStream_t stream) {
  return batched_copy(job.out, job.offset, job.in, job.offset, job.rows, stream);
}

variant loop_serial(const ragged_copy& job, bool only_chosen, cudaStream_t stream) {
  const auto run = [=] {
    copy_serially<<<(job.rows - 1) / row_threads + 1, row_threads, 0, stream>>>(job, only_chosen);
  };
  return {"serial", {{"", run}}};
}

}  // namespace bench
