#include "reference.hpp"
#include "support/graphs/graph_options.hpp"
#include "support/program/device_data.hpp"
#include "support/program/run.cuh"
#include "triangles.cuh"

int main(int argc, char** argv) {
  support::sample sample("cdp-triangles", "Counts the triangles of an undirected graph.");
  const support::graph_options input(sample);

  std::optional<support::graph> graph;
  std::uint64_t expected = 0;
  const auto on_host = [&] {
    graph = input.load();
    expected = triangles::count_on_host(*graph, sample.progress());
    sample.report("triangles", expected);
  };
  const auto on_gpu = [&] {
    const cdp::device_buffer<unsigned> offset = support::to_device(graph->offset());
    const cdp::device_buffer<unsigned> target = support::to_device(graph->target());
    cdp::device_buffer<std::uint64_t> total = support::to_device<std::uint64_t>({UINT64_MAX});
    support::run(sample, [&](cdp::executor& gpu) {
      triangles::start(gpu, {offset.data(), target.data(), graph->rows()}, total.data());
    });
    const std::uint64_t found = support::to_host(total)[0];
    sample.report("triangles", found);
    return found == expected;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
