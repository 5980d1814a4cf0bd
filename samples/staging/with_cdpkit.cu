// The cdpkit form. Any failure reaches the host with its line, and an empty message needs no care.
#include <cdp/cdp.cuh>

#include "staging.cuh"
#include "support/program/run.cuh"

namespace {

__global__ void child(unsigned* staged, unsigned length) { square_item(staged, length); }

__global__ void parent(cdp::context ctx, buffers job) {
  const unsigned length = message_length(job);
  if (threadIdx.x != 0) return;
  ctx.stage(job.staged, job.source, length * sizeof(unsigned));
  // Not ctx.launch: two forks are not ordered, so that would race with the copy.
  ctx.then_launch(child, cdp::cover(length, block_threads), job.staged, length);
}

}  // namespace

void stage_with_cdpkit(const buffers& job, support::sample& sample) {
  cdp::executor gpu(support::options_for(sample));
  gpu.run_kernel(parent, {1, block_threads}, job);
  support::wait(sample, gpu);  // gpu.wait(), and the trace
}
