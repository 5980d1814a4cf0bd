#include <cooperative_groups.h>

#include <cdp/memory.hpp>
#include <cub/block/block_reduce.cuh>
#include <memory>

#include "../common/graph_loop.cuh"
#include "../common/host_loop.hpp"
#include "pipeline_variants.cuh"

namespace bench {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned blocks = pipeline_items / threads;

__global__ void blend(pipeline job) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  if (i == 0) job.status->begin_turn();
  job.blend(i);
}

__global__ void scramble(pipeline job) { job.scramble(blockIdx.x * threads + threadIdx.x); }

__device__ void add_block(unsigned own, unsigned* total) {
  using block_reduce = cub::BlockReduce<unsigned, threads>;
  __shared__ block_reduce::TempStorage storage;
  const unsigned sum = block_reduce(storage).Sum(own);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

__device__ void add_block(const pipeline& job) {
  add_block(job.values[blockIdx.x * threads + threadIdx.x], &job.status->sum);
}

__global__ void add_up(pipeline job) { add_block(job); }

// A turn past the last does nothing. Its first kernel only reads the status, and the second resets
// it.

__global__ void blend_unless_over(pipeline job) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  if (job.status->turns == 0 || job.status->goes_on()) {
    job.blend(i);
  } else if (i == 0) {
    job.status->is_over = true;
  }
}

__global__ void scramble_unless_over(pipeline job) {
  if (job.status->is_over) return;
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  if (i == 0) job.status->begin_turn();
  job.scramble(i);
}

__global__ void add_up_unless_over(pipeline job) {
  if (!job.status->is_over) add_block(job);
}

__global__ void decide(pipeline job, cudaGraphConditionalHandle goes_on) {
  cudaGraphSetConditional(goes_on, job.status->goes_on() ? 1 : 0);
}

/// Turns take the two `sums` in turn, so that one is cleared while the other is read.
__global__ void run_all_turns(pipeline job, unsigned* sums) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  const unsigned first = grid.thread_rank();
  const unsigned stride = grid.size();
  pipeline_status status{};
  do {
    unsigned* sum = &sums[status.turns++ % 2];
    if (first == 0) *sum = 0;
    for (unsigned i = first; i < pipeline_items; i += stride) job.blend(i);
    grid.sync();
    for (unsigned i = first; i < pipeline_items; i += stride) job.scramble(i);
    grid.sync();
    unsigned own = 0;
    for (unsigned i = first; i < pipeline_items; i += stride) own += job.values[i];
    add_block(own, sum);
    grid.sync();
    status.sum = *sum;
  } while (status.goes_on());
  if (first == 0) *job.status = status;
}

void launch_turn(const pipeline& job, cudaStream_t stream) {
  blend<<<blocks, threads, 0, stream>>>(job);
  scramble<<<blocks, threads, 0, stream>>>(job);
  add_up<<<blocks, threads, 0, stream>>>(job);
}

}  // namespace

variant pipeline_host_loop(const pipeline& job, cudaStream_t stream) {
  return {"host-loop",
          {host_loop(
              job.status, 1, stream, [=] { launch_turn(job, stream); },
              [](const pipeline_status& status) { return status.goes_on(); })}};
}

variant pipeline_batched(const pipeline& job, cudaStream_t stream) {
  const auto launch = [=] {
    blend_unless_over<<<blocks, threads, 0, stream>>>(job);
    scramble_unless_over<<<blocks, threads, 0, stream>>>(job);
    add_up_unless_over<<<blocks, threads, 0, stream>>>(job);
  };
  return {"batched",
          {host_loop(job.status, batched_turns, stream, launch,
                     [](const pipeline_status& status) { return !status.is_over; })}};
}

variant pipeline_graph(const pipeline& job, cudaStream_t stream) {
  const auto graph = graph_loop(stream, [&](cudaGraphConditionalHandle goes_on) {
    launch_turn(job, stream);
    decide<<<1, 1, 0, stream>>>(job, goes_on);
  });
  return {"graph", {{"", [=] { cdp::check(cudaGraphLaunch(graph.get(), stream)); }}}};
}

variant pipeline_cooperative(const pipeline& job, cudaStream_t stream) {
  const auto sums = std::make_shared<cdp::device_buffer<unsigned>>(2);
  variant made{"cooperative", {}};
  for (const unsigned grid : {blocks / 4, blocks / 2, blocks}) {
    made.settings.push_back({std::to_string(grid) + " blocks", [=] {
                               pipeline own = job;
                               unsigned* both = sums->data();
                               void* arguments[] = {&own, static_cast<void*>(&both)};
                               cdp::check(cudaLaunchCooperativeKernel(run_all_turns, grid, threads,
                                                                      arguments, 0, stream));
                             }});
  }
  return made;
}

}  // namespace bench
