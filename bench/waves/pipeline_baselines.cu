#include <cdp/memory.hpp>
#include <cub/block/block_reduce.cuh>
#include <memory>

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

__device__ void add_block(const pipeline& job) {
  using block_reduce = cub::BlockReduce<unsigned, threads>;
  __shared__ block_reduce::TempStorage storage;
  const unsigned sum = block_reduce(storage).Sum(job.values[blockIdx.x * threads + threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(&job.status->sum, sum);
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
  cudaGraph_t graph = nullptr;
  cdp::check(cudaGraphCreate(&graph, 0));
  cudaGraphNodeParams loop{};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  cdp::check(cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1,
                                              cudaGraphCondAssignDefault));
  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  cdp::check(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop));
#else
  cdp::check(cudaGraphAddNode(&node, graph, nullptr, 0, &loop));
#endif

  cudaGraph_t body = loop.conditional.phGraph_out[0];
  cdp::check(cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0,
                                           cudaStreamCaptureModeThreadLocal));
  launch_turn(job, stream);
  decide<<<1, 1, 0, stream>>>(job, loop.conditional.handle);
  cdp::check(cudaStreamEndCapture(stream, &body));

  cudaGraphExec_t instance = nullptr;
  cdp::check(cudaGraphInstantiate(&instance, graph, 0));
  cdp::check(cudaGraphDestroy(graph));
  const std::shared_ptr<CUgraphExec_st> owner(instance, cudaGraphExecDestroy);
  return {"graph", {{"", [=] { cdp::check(cudaGraphLaunch(owner.get(), stream)); }}}};
}

}  // namespace bench
