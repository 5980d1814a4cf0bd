#include "support/graphs/weighted_graph.hpp"

#include <algorithm>
#include <limits>
#include <queue>
#include <utility>

#include "support/random.hpp"
#include "support/text/bad_input.hpp"

namespace support {

weighted_graph parse_weighted_graph(const std::string& name, std::string_view text,
                                    graph_format format) {
  constexpr double heaviest = 1e200;  // So that no sum overflows.
  std::vector<file_arc> listed;
  graph shape = parse_graph(name, text, format, [&](const file_arc& arc) {
    if (arc.weight < 0) {
      throw bad_line(name, arc.line,
                     "a weight is negative, which these shortest paths cannot take. Give weights "
                     "of 0 or more.");
    }
    if (!(arc.weight <= heaviest)) {
      throw bad_line(name, arc.line,
                     "a weight is not a number up to 1e200. Correct it, or leave the arc out.");
    }
    if (arc.ends.from != arc.ends.to) listed.push_back(arc);
  });
  std::vector<matrix_entry> arcs;
  for (const file_arc& arc : listed) {
    const unsigned from = shape.row_of(arc.ends.from).value_or(0);
    const unsigned to = shape.row_of(arc.ends.to).value_or(0);
    arcs.push_back({from, to, arc.weight});
    if (arc.goes_both_ways) arcs.push_back({to, from, arc.weight});
  }
  sparse_matrix lightest =
      compress(shape.rows(), std::move(arcs), [](double a, double b) { return std::min(a, b); });
  return {std::move(shape), std::move(lightest)};
}

weighted_graph with_random_weights(graph shape) {
  constexpr std::uint64_t weight_seed = 3;
  sparse_matrix arcs{shape.offset(), shape.target(), std::vector<double>(shape.target().size())};
  for (unsigned row = 0; row < arcs.rows(); ++row) {
    for (unsigned arc = arcs.offset[row]; arc < arcs.offset[row + 1]; ++arc) {
      const auto [low, high] = std::minmax(row, arcs.column[arc]);
      const std::uint64_t bits = random_bits(weight_seed, std::uint64_t{low} << 32 | high);
      arcs.value[arc] = static_cast<double>(1 + bits % 100);
    }
  }
  return {std::move(shape), std::move(arcs)};
}

std::vector<double> reference_distances(const sparse_matrix& arcs, unsigned source) {
  std::vector<double> distance(arcs.rows(), std::numeric_limits<double>::infinity());
  using candidate = std::pair<double, unsigned>;
  std::priority_queue<candidate, std::vector<candidate>, std::greater<>> open;
  distance[source] = 0;
  open.emplace(0, source);
  while (!open.empty()) {
    const auto [from, row] = open.top();
    open.pop();
    if (from > distance[row]) continue;
    for (unsigned arc = arcs.offset[row]; arc < arcs.offset[row + 1]; ++arc) {
      const double found = from + arcs.value[arc];
      if (found >= distance[arcs.column[arc]]) continue;
      distance[arcs.column[arc]] = found;
      open.emplace(found, arcs.column[arc]);
    }
  }
  return distance;
}

}  // namespace support
