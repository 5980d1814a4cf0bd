#include "cliques.cuh"
#include "reference.hpp"
#include "support/graphs/graph_options.hpp"
#include "support/program/device_data.hpp"
#include "support/program/run.cuh"

namespace {

struct arcs {
  std::vector<unsigned> offset{0};
  std::vector<unsigned> target;
};

/// Each edge points to its busier end, so that a hub has few arcs.
arcs towards_busier(const support::graph& graph) {
  const std::vector<unsigned>& offset = graph.offset();
  const auto rank = [&](std::size_t row) { return std::pair(offset[row + 1] - offset[row], row); };
  arcs made;
  for (std::size_t row = 0; row < graph.rows(); ++row) {
    std::copy_if(graph.target().begin() + offset[row], graph.target().begin() + offset[row + 1],
                 std::back_inserter(made.target),
                 [&](unsigned other) { return rank(other) > rank(row); });
    made.offset.push_back(static_cast<unsigned>(made.target.size()));
  }
  return made;
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-cliques", "Counts the cliques of a size in a graph, by explore.");
  const support::graph_options input(sample, 12);
  std::uint64_t size = 4;
  sample.option("--size", size, 2, cliques::largest_size, "The vertices of a clique");

  arcs directed;
  std::uint64_t expected = 0;
  const auto on_host = [&] {
    const support::graph graph = input.load();
    directed = towards_busier(graph);
    expected = cliques::count_on_host(graph, static_cast<unsigned>(size), sample.progress());
    sample.report("size", size);
    sample.report("cliques", expected);
  };
  const auto on_gpu = [&] {
    const cdp::device_buffer<unsigned> offset = support::to_device(directed.offset);
    const cdp::device_buffer<unsigned> target = support::to_device(directed.target);
    const cliques::problem graph{offset.data(), target.data(),
                                 static_cast<unsigned>(offset.size() - 1),
                                 static_cast<unsigned>(size)};
    cdp::device_buffer<std::uint64_t> count(1);
    support::run(sample, [&](cdp::executor& gpu) { cliques::start(gpu, graph, count.data()); });
    const std::uint64_t found = support::to_host(count)[0];
    sample.report("cliques", found);
    return found == expected;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
