#include <cdp/memory.hpp>
#include <cub/block/block_reduce.cuh>
#include <memory>

#include "pipeline_variants.cuh"

namespace bench {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned blocks = pipeline_items / threads;

__global__ void blend(pipeline job) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  if (i == 0) *job.status = {0, job.status->turns + 1};
  job.blend(i);
}

__global__ void scramble(pipeline job) { job.scramble(blockIdx.x * threads + threadIdx.x); }

__global__ void add_up(pipeline job) {
  using block_reduce = cub::BlockReduce<unsigned, threads>;
  __shared__ block_reduce::TempStorage storage;
  const unsigned sum = block_reduce(storage).Sum(job.values[blockIdx.x * threads + threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(&job.status->sum, sum);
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
  pipeline_status* pinned = nullptr;
  cdp::check(cudaMallocHost(&pinned, sizeof *pinned));
  const auto run = [=, status = std::shared_ptr<pipeline_status>(pinned, cudaFreeHost)] {
    do {
      launch_turn(job, stream);
      cdp::check(cudaMemcpyAsync(status.get(), job.status, sizeof *status, cudaMemcpyDeviceToHost,
                                 stream));
      cdp::check(cudaStreamSynchronize(stream));
    } while (status->goes_on());
  };
  return {"host-loop", {{"", run}}};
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
