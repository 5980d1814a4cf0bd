#include <algorithm>

#include "support/graphs/graph_options.hpp"
#include "support/program/device_data.hpp"
#include "support/program/run.cuh"
#include "turning.cuh"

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
                               unsigned source, bool pulls) {
  const cdp::device_buffer<unsigned> offset = support::to_device(graph.offset());
  const cdp::device_buffer<unsigned> target = support::to_device(graph.target());
  cdp::device_buffer<int> level(graph.rows());
  support::run(sample, [&](cdp::executor& gpu) {
    (pulls ? bfs::start_turning : bfs::start)(
        gpu, {offset.data(), target.data(), level.data(), graph.rows()}, source);
  });
  return support::to_host(level);
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-bfs",
                         "Breadth-first search of an undirected graph, with no host round trip.");
  support::graph_options input(sample);
  input.add_source();
  bool pulls = false;
  sample.flag("--pull", pulls, "Search as a program that turns between pushing and pulling");

  std::optional<support::graph> graph;
  unsigned source = 0;
  std::vector<int> expected;
  const auto on_host = [&] {
    graph = input.load();
    source = input.source_in(*graph);
    expected = support::reference_levels(*graph, source);
    report_levels(sample, expected);
  };
  const auto on_gpu = [&] {
    const std::vector<int> levels = search_on_gpu(sample, *graph, source, pulls);
    report_levels(sample, levels);
    return levels == expected;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
