#include <thrust/device_vector.h>

#include <algorithm>

#include "bfs.cuh"
#include "support/bad_input.hpp"
#include "support/graph_file.hpp"
#include "support/graph_generators.hpp"
#include "support/sample.hpp"

namespace {

struct options {
  std::optional<std::string> file;
  std::optional<std::uint64_t> rmat;
  std::optional<std::uint64_t> grid;
  std::optional<std::uint64_t> source;
};

support::graph load(const options& given) {
  if (int{given.file.has_value()} + int{given.rmat.has_value()} + int{given.grid.has_value()} > 1) {
    throw support::bad_input("give only one of FILE, --rmat and --grid.");
  }
  if (given.file) return support::read_graph(*given.file);
  return given.grid ? support::grid_graph(*given.grid)
                    : support::rmat_graph(given.rmat.value_or(16));
}

void report_levels(support::sample& sample, const std::vector<int>& levels) {
  std::uint64_t reached = 0;
  std::uint64_t sum = 0;
  for (const int level : levels) {
    if (level == bfs::unreached) continue;
    reached += 1;
    sum += level;
  }
  sample.report("reached", reached);
  sample.report("depth", *std::max_element(levels.begin(), levels.end()));
  sample.report("level_sum", sum);
}

std::vector<int> search_on_gpu(support::sample& sample, const support::graph& graph,
                               unsigned source) {
  const thrust::device_vector<unsigned> offset = graph.offset();
  const thrust::device_vector<unsigned> target = graph.target();
  thrust::device_vector<int> level(graph.rows());

  // A vertex is queued once, in 16 bytes; the rest is room for the library's bookkeeping.
  cdp::executor_options sizing;
  sizing.workspace_bytes = std::max(sizing.workspace_bytes, 20 * graph.rows());
  cdp::executor gpu(sizing);
  bfs::start(gpu, {offset.data().get(), target.data().get(), level.data().get(), graph.rows()},
             source);
  gpu.wait();

  const cdp::run_statistics statistics = gpu.statistics();
  sample.report("waves", statistics.waves);
  sample.report("launches", statistics.launches);
  sample.report("peak_workspace_bytes", statistics.peak_workspace_bytes);
  std::vector<int> levels(level.size());
  thrust::copy(level.begin(), level.end(), levels.begin());
  return levels;
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-bfs",
                         "Breadth-first search of an undirected graph, with no host round trip.");
  options given;
  sample.option("FILE", given.file, "Matrix Market, DIMACS .gr, or an edge list");
  sample.option("--rmat", given.rmat, 1, support::max_rmat_scale,
                "Generate an R-MAT graph of 2^N vertices (the default, with N = 16)");
  sample.option("--grid", given.grid, 1, support::max_grid_side,
                "Generate a grid of N by N vertices");
  sample.option("--source", given.source, 0, UINT64_MAX,
                "The id to start from (default: the smallest; for R-MAT, the one with most edges)");

  std::optional<support::graph> graph;
  unsigned source = 0;
  std::vector<int> expected;
  const auto on_host = [&] {
    graph = load(given);
    const std::uint64_t id = given.source.value_or(given.file || given.grid ? graph->smallest_id()
                                                                            : graph->busiest_id());
    const std::optional<unsigned> row = graph->row_of(id);
    if (!row) {
      throw support::bad_input("the graph has no vertex " + std::to_string(id) +
                               ". Give --source one of its ids; the smallest is " +
                               std::to_string(graph->smallest_id()) + ".");
    }
    source = *row;
    expected = support::reference_levels(*graph, source);
    sample.report("vertices", graph->vertices());
    sample.report("edges", graph->edges());
    sample.report("source", id);
    report_levels(sample, expected);
  };
  const auto on_gpu = [&] {
    const std::vector<int> levels = search_on_gpu(sample, *graph, source);
    report_levels(sample, levels);
    return levels == expected;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
