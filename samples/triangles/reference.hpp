#pragma once

#include <algorithm>
#include <atomic>
#include <iterator>

#include "share.hpp"
#include "support/graphs/graph.hpp"
#include "support/parallel.hpp"
#include "support/program/progress.hpp"

namespace triangles {

inline std::uint64_t count_common(const std::vector<unsigned>& a, const std::vector<unsigned>& b) {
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
/// So a share has other triangles here than on the GPU, and only the sum of all shares is the same.
inline std::uint64_t count_on_host(const support::graph& graph, support::progress& progress,
                                   share own = {}) {
  const std::vector<unsigned>& offset = graph.offset();
  const auto rank = [&](std::size_t row) { return std::pair(offset[row + 1] - offset[row], row); };
  std::vector<std::vector<unsigned>> busier(graph.rows());
  support::parallel_for(graph.rows(), [&](std::size_t row) {
    std::copy_if(graph.target().begin() + offset[row], graph.target().begin() + offset[row + 1],
                 std::back_inserter(busier[row]),
                 [&](unsigned other) { return rank(other) > rank(row); });
  });

  std::atomic<std::uint64_t> total{0};
  progress.start("counting on the host", own.size(graph.rows()));
  const auto count_at = [&](std::size_t i) {
    const std::size_t row = own.vertex(i);
    std::uint64_t found = 0;
    for (const unsigned other : busier[row]) found += count_common(busier[row], busier[other]);
    total += found;
    progress.step();
  };
  support::parallel_for(own.size(graph.rows()), count_at, 256);
  return total;
}

}  // namespace triangles
