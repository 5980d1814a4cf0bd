#include "../common/graph_loop.cuh"
#include "../common/host_loop.hpp"
#include "counting_loop.cuh"

namespace bench {
namespace {

__global__ void count(counting_loop loop) { loop.count(); }

/// The thread that writes the last value also tests it, which spares a second kernel.
__global__ void count_and_decide(counting_loop loop, cudaGraphConditionalHandle goes_on) {
  loop.count();
  if (blockIdx.x * counting_loop::threads + threadIdx.x == loop.items - 1) {
    cudaGraphSetConditional(goes_on, loop.goes_on() ? 1 : 0);
  }
}

}  // namespace

variant counting_host_loop(const counting_loop& loop, cudaStream_t stream) {
  return {"host-loop",
          {host_loop(
              loop.last(), 1, stream,
              [=] { count<<<loop.blocks(), counting_loop::threads, 0, stream>>>(loop); },
              [=](unsigned last) { return last < loop.turns; })}};
}

variant counting_graph(const counting_loop& loop, cudaStream_t stream) {
  const auto graph = graph_loop(stream, [&](cudaGraphConditionalHandle goes_on) {
    count_and_decide<<<loop.blocks(), counting_loop::threads, 0, stream>>>(loop, goes_on);
  });
  return {"graph", {{"", [=] { cdp::check(cudaGraphLaunch(graph.get(), stream)); }}}};
}

}  // namespace bench
