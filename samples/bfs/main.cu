#include <algorithm>

#include "bfs.cuh"
#include "support/graphs/graph_options.hpp"
#include "support/program/device_data.hpp"
#include "support/program/run.cuh"
#include "support/text/bad_input.hpp"

namespace {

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
  const cdp::device_buffer<unsigned> offset = support::to_device(graph.offset());
  const cdp::device_buffer<unsigned> target = support::to_device(graph.target());
  cdp::device_buffer<int> level(graph.rows());
  support::run(sample, [&](cdp::executor& gpu) {
    bfs::start(gpu, {offset.data(), target.data(), level.data(), graph.rows()}, source);
  });
  return support::to_host(level);
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-bfs",
                         "Breadth-first search of an undirected graph, with no host round trip.");
  const support::graph_options input(sample);
  std::optional<std::uint64_t> source_id;
  sample.option("--source", source_id, 0, UINT64_MAX,
                "The id to start from (default: the smallest; for R-MAT, the one with most edges)");

  std::optional<support::graph> graph;
  unsigned source = 0;
  std::vector<int> expected;
  const auto on_host = [&] {
    graph = input.load();
    const std::uint64_t id =
        source_id.value_or(input.is_rmat() ? graph->busiest_id() : graph->smallest_id());
    const std::optional<unsigned> row = graph->row_of(id);
    if (!row) {
      throw support::bad_input("the graph has no vertex " + std::to_string(id) +
                               ". Give --source one of its ids; the smallest is " +
                               std::to_string(graph->smallest_id()) + ".");
    }
    source = *row;
    expected = support::reference_levels(*graph, source);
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
