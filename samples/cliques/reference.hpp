// Cliques on the host, by another way: each keeps the list of all that can extend it. Edges point
// to the higher row here, and on the GPU to the busier one.
#pragma once

#include <algorithm>
#include <atomic>
#include <iterator>

#include "support/graphs/graph.hpp"
#include "support/parallel.hpp"
#include "support/program/progress.hpp"

namespace cliques {

/// The ways to pick `missing` more members from `lists[missing]`. The lists below it are for reuse.
inline std::uint64_t count_among(const support::graph& graph,
                                 std::vector<std::vector<unsigned>>& lists, unsigned missing) {
  const std::vector<unsigned>& candidates = lists[missing];
  if (missing == 1) return candidates.size();
  std::uint64_t found = 0;
  for (auto next = candidates.begin(); candidates.end() - next >= std::ptrdiff_t{missing}; ++next) {
    const auto end = graph.target().begin() + graph.offset()[*next + 1];
    const auto above = std::upper_bound(graph.target().begin() + graph.offset()[*next], end, *next);
    lists[missing - 1].clear();
    std::set_intersection(next + 1, candidates.end(), above, end,
                          std::back_inserter(lists[missing - 1]));
    found += count_among(graph, lists, missing - 1);
  }
  return found;
}

/// `size` is at least 2.
inline std::uint64_t count_on_host(const support::graph& graph, unsigned size,
                                   support::progress& progress) {
  std::atomic<std::uint64_t> total{0};
  progress.start("counting on the host", graph.rows());
  const auto count_at = [&](std::size_t row) {
    const auto end = graph.target().begin() + graph.offset()[row + 1];
    std::vector<std::vector<unsigned>> lists(size);
    lists.back().assign(std::upper_bound(graph.target().begin() + graph.offset()[row], end, row),
                        end);
    total += count_among(graph, lists, size - 1);
    progress.step();
  };
  support::parallel_for(graph.rows(), count_at, 4);
  return total;
}

}  // namespace cliques
