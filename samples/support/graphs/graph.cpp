#include "support/graphs/graph.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include "support/graphs/vertex_ids.hpp"
#include "support/parallel.hpp"
#include "support/text/bad_input.hpp"

namespace support {
namespace {

/// Calls `visit(row, neighbour)` for both directions of every edge but the self-loops. Each thread
/// reads all edges and keeps to its own rows, which is several times faster than atomics.
template <class Visit>
void for_each_arc(const std::vector<edge>& edges, std::size_t rows, const Visit& visit) {
  const std::size_t threads = std::max<std::size_t>(
      1, std::min<std::size_t>(std::thread::hardware_concurrency(), rows / 4096));
  const std::size_t share = rows / threads + 1;
  const auto visit_share = [&](std::size_t index) {
    const std::size_t first = index * share;
    // Picked with no branch, which could not be predicted, so that the visits' cache misses
    // overlap.
    constexpr std::size_t batch = 512;
    std::array<edge, 2 * batch> own{};
    for (std::size_t begin = 0; begin < edges.size(); begin += batch) {
      std::size_t count = 0;
      for (std::size_t i = begin; i < std::min(begin + batch, edges.size()); ++i) {
        const auto [from, to] = edges[i];
        own[count] = {from, to};
        count += from - first < share ? 1 : 0;
        own[count] = {to, from};
        count += to - first < share ? 1 : 0;
      }
      for (std::size_t i = 0; i < count; ++i) {
        if (own[i].from != own[i].to) visit(own[i].from, own[i].to);
      }
    }
  };
  parallel_for(threads, visit_share, 1);
}

}  // namespace

graph::graph(std::vector<edge> edges, std::optional<id_range> declared) : declared_(declared) {
  if (edges.size() <= max_edges) ids_ = number_ids(edges);
  if (edges.size() > max_edges || ids_.size() > max_vertices) {
    throw bad_input("the graph is too large: the limits are " + std::to_string(max_vertices) +
                    " vertices and " + std::to_string(max_edges) + " edges.");
  }
  const std::size_t row_count = ids_.size() + 1;

  std::vector<unsigned> start(row_count + 1, 0);
  for_each_arc(edges, row_count, [&](std::uint64_t row, std::uint64_t) { ++start[row + 1]; });
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<unsigned> filled = start;
  std::vector<unsigned> arcs(start.back());
  for_each_arc(edges, row_count, [&](std::uint64_t row, std::uint64_t neighbour) {
    arcs[filled[row]++] = static_cast<unsigned>(neighbour);
  });

  offset_.assign(row_count + 1, 0);
  parallel_for(row_count, [&](std::size_t row) {
    const auto begin = arcs.begin() + start[row];
    const auto end = arcs.begin() + start[row + 1];
    std::sort(begin, end);
    offset_[row + 1] = static_cast<unsigned>(std::unique(begin, end) - begin);
  });
  std::partial_sum(offset_.begin(), offset_.end(), offset_.begin());
  target_.resize(offset_.back());
  parallel_for(row_count, [&](std::size_t row) {
    std::copy_n(arcs.begin() + start[row], offset_[row + 1] - offset_[row],
                target_.begin() + offset_[row]);
  });
}

std::optional<unsigned> graph::row_of(std::uint64_t id) const {
  const auto found = std::lower_bound(ids_.begin(), ids_.end(), id);
  if (found != ids_.end() && *found == id) return static_cast<unsigned>(found - ids_.begin());
  if (declared_ && declared_->contains(id)) return static_cast<unsigned>(ids_.size());
  return std::nullopt;
}

std::uint64_t graph::busiest_id() const {
  std::uint64_t id = smallest_id();
  unsigned most = 0;
  for (std::size_t row = 0; row < ids_.size(); ++row) {
    const unsigned degree = offset_[row + 1] - offset_[row];
    if (degree <= most) continue;
    most = degree;
    id = ids_[row];
  }
  return id;
}

std::vector<int> reference_levels(const graph& graph, unsigned source) {
  std::vector<int> level(graph.rows(), -1);
  std::vector<unsigned> queue{source};
  level[source] = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const unsigned row = queue[next];
    for (unsigned arc = graph.offset()[row]; arc < graph.offset()[row + 1]; ++arc) {
      const unsigned neighbour = graph.target()[arc];
      if (level[neighbour] != -1) continue;
      level[neighbour] = level[row] + 1;
      queue.push_back(neighbour);
    }
  }
  return level;
}

}  // namespace support
