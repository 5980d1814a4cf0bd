#include <thrust/device_vector.h>
#include <thrust/equal.h>

#include <memory>
#include <stdexcept>

#include "../common/executor_on.cuh"
#include "bfs/turning.cuh"
#include "bfs_variants.hpp"
#include "support/graphs/graph_generators.hpp"

namespace bench {
namespace {

/// The search of bfs.cuh, with another body type for every other level.
template <bool Odd>
struct alternating_visit {
  unsigned first_edge;
  int depth;

  __device__ static void expand(cdp::context ctx, const bfs::search& in, unsigned vertex,
                                int depth) {
    const unsigned first = in.offset[vertex];
    ctx.then(in.offset[vertex + 1] - first, alternating_visit<!Odd>{first, depth + 1});
  }

  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    const auto& in = ctx.input<bfs::search>();
    const unsigned vertex = in.target[first_edge + i];
    if (bfs::claim(in, vertex, depth)) expand(ctx, in, vertex, depth);
  }
};

void start_alternating(cdp::executor& gpu, const bfs::search& search, unsigned source) {
  cdp::check(
      cudaMemsetAsync(search.level, bfs::unreached, search.rows * sizeof(int), gpu.stream()));
  gpu.with_input(search).run([source] __device__(cdp::context ctx) {
    const auto& in = ctx.input<bfs::search>();
    in.level[source] = 0;
    alternating_visit<false>::expand(ctx, in, source, 0);
  });
}

struct bfs_data {
  thrust::device_vector<unsigned> offset;
  thrust::device_vector<unsigned> target;
  thrust::device_vector<int> expected;
  thrust::device_vector<int> level;
};

prepared_case prepare_bfs(const support::graph& graph, std::uint64_t source_id,
                          decltype(bfs::start)* start, cudaStream_t stream) {
  const std::optional<unsigned> row = graph.row_of(source_id);
  if (!row) throw std::logic_error("the source is not in the graph");
  const unsigned source = *row;
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<bfs_data>(bfs_data{graph.offset(), graph.target(),
                                                        support::reference_levels(graph, source),
                                                        thrust::device_vector<int>(graph.rows())});
  const bfs_job job{data->offset.data().get(), data->target.data().get(), data->level.data().get(),
                    graph.rows(), source};

  std::vector<variant> variants{
      {"cdpkit",
       {{"", [=] { start(*gpu, {job.offset, job.target, job.level, job.rows}, source); }}}}};
  if (start == bfs::start_turning) {
    variants.push_back(bfs_turning(job, stream));
  } else {
    variants.insert(variants.end(), {bfs_host_loop(job, stream), bfs_batched(job, stream),
                                     bfs_cooperative(job, stream)});
  }
  return {[=] { cdp::check(cudaMemset(job.level, 0x55, job.rows * sizeof(int))); },
          [=] {
            gpu->wait();
            return thrust::equal(data->level.begin(), data->level.end(), data->expected.begin());
          },
          variants, gpu};
}

/// It takes seconds to make.
const support::graph& rmat() {
  static const support::graph graph = support::rmat_graph(22);
  return graph;
}

template <decltype(bfs::start)* Start>
prepared_case prepare_rmat(cudaStream_t stream) {
  const support::graph& graph = rmat();
  return prepare_bfs(graph, graph.busiest_id(), Start, stream);
}

prepared_case prepare_grid(cudaStream_t stream) {
  return prepare_bfs(support::grid_graph(1024), 0, bfs::start, stream);
}

prepared_case prepare_two_types(cudaStream_t stream) {
  return prepare_bfs(support::grid_graph(1024), 0, start_alternating, stream);
}

}  // namespace

std::vector<bench_case> bfs_cases() {
  return {{"bfs/rmat-22", prepare_rmat<bfs::start>},
          {"bfs-pull/rmat-22", prepare_rmat<bfs::start_turning>},
          {"bfs/grid-1024", prepare_grid},
          {"weak/two-types", prepare_two_types}};
}

}  // namespace bench
