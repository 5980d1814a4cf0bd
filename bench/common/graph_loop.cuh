#pragma once

#include <cdp/memory.hpp>
#include <memory>

namespace bench {

/// A graph of one WHILE node. `launch_turn(goes_on)` puts its body in `stream`; a kernel of it must
/// set that condition.
template <class Launch>
std::shared_ptr<CUgraphExec_st> graph_loop(cudaStream_t stream, const Launch& launch_turn) {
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
  launch_turn(loop.conditional.handle);
  cdp::check(cudaStreamEndCapture(stream, &body));

  cudaGraphExec_t instance = nullptr;
  cdp::check(cudaGraphInstantiate(&instance, graph, 0));
  cdp::check(cudaGraphDestroy(graph));
  return {instance, cudaGraphExecDestroy};
}

}  // namespace bench
