#include <algorithm>

#include "support/device_data.hpp"
#include "support/graph_options.hpp"
#include "support/parallel.hpp"
#include "support/run.cuh"
#include "triangles.cuh"

namespace {

std::uint64_t count_common(const std::vector<unsigned>& a, const std::vector<unsigned>& b) {
  std::uint64_t common = 0;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const unsigned from_a = a[i];
    const unsigned from_b = b[j];
    common += from_a == from_b ? 1 : 0;
    i += from_a <= from_b ? 1 : 0;
    j += from_b <= from_a ? 1 : 0;
  }
  return common;
}

/// Another way: each edge points to its busier end, and the lists of the two ends are merged.
std::uint64_t count_on_host(const support::graph& graph, support::progress& progress) {
  const std::vector<unsigned>& offset = graph.offset();
  const auto rank = [&](std::size_t row) { return std::pair(offset[row + 1] - offset[row], row); };
  std::vector<std::vector<unsigned>> busier(graph.rows());
  support::parallel_for(graph.rows(), [&](std::size_t row) {
    std::copy_if(graph.target().begin() + offset[row], graph.target().begin() + offset[row + 1],
                 std::back_inserter(busier[row]),
                 [&](unsigned other) { return rank(other) > rank(row); });
  });

  std::atomic<std::uint64_t> total{0};
  progress.start("counting on the host", graph.rows());
  const auto count_at = [&](std::size_t row) {
    std::uint64_t own = 0;
    for (const unsigned other : busier[row]) own += count_common(busier[row], busier[other]);
    total += own;
    progress.step();
  };
  support::parallel_for(graph.rows(), count_at, 256);
  return total;
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-triangles", "Counts the triangles of an undirected graph.");
  const support::graph_options input(sample);

  std::optional<support::graph> graph;
  std::uint64_t expected = 0;
  const auto on_host = [&] {
    graph = input.load();
    expected = count_on_host(*graph, sample.progress());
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
