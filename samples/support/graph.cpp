#include "support/graph.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <string>

#include "support/bad_input.hpp"
#include "support/parallel.hpp"

namespace support {
namespace {

using id_list = std::vector<std::uint64_t>;

template <class RowOf>
void rename_ends(std::vector<edge>& edges, const RowOf& row_of) {
  parallel_for(edges.size(),
               [&](std::size_t i) { edges[i] = {row_of(edges[i].from), row_of(edges[i].to)}; });
}

id_list number_dense_ids(std::vector<edge>& edges, std::uint64_t largest) {
  std::vector<std::atomic<unsigned>> rows(largest + 1);
  parallel_for(edges.size(), [&](std::size_t i) {
    for (const std::uint64_t id : {edges[i].from, edges[i].to}) {
      if (rows[id].load(std::memory_order_relaxed) == 0) {
        rows[id].store(1, std::memory_order_relaxed);
      }
    }
  });
  id_list ids;
  for (std::uint64_t id = 0; id <= largest; ++id) {
    if (rows[id] == 0) continue;
    rows[id].store(static_cast<unsigned>(ids.size()), std::memory_order_relaxed);
    ids.push_back(id);
  }
  rename_ends(edges, [&](std::uint64_t id) { return std::uint64_t{rows[id]}; });
  return ids;
}

id_list number_sparse_ids(std::vector<edge>& edges) {
  id_list ids = distinct_ids(edges);
  rename_ends(edges, [&](std::uint64_t id) {
    return static_cast<std::uint64_t>(std::lower_bound(ids.begin(), ids.end(), id) - ids.begin());
  });
  return ids;
}

/// Replaces each id in `edges` by its row, and returns the id of each row.
id_list number_ids(std::vector<edge>& edges) {
  std::uint64_t largest = 0;
  for (const edge& each : edges) largest = std::max({largest, each.from, each.to});
  return largest / 4 <= edges.size() ? number_dense_ids(edges, largest) : number_sparse_ids(edges);
}

/// Calls `visit(row, neighbour)` for both directions of every edge but the self-loops.
template <class Visit>
void for_each_arc(const std::vector<edge>& edges, const Visit& visit) {
  parallel_for(edges.size(), [&](std::size_t i) {
    if (edges[i].from == edges[i].to) return;
    visit(edges[i].from, edges[i].to);
    visit(edges[i].to, edges[i].from);
  });
}

}  // namespace

id_list distinct_ids(const std::vector<edge>& edges) {
  id_list ids;
  ids.reserve(2 * edges.size());
  for (const edge& each : edges) ids.insert(ids.end(), {each.from, each.to});
  std::sort(ids.begin(), ids.end());
  return {ids.begin(), std::unique(ids.begin(), ids.end())};
}

graph::graph(std::vector<edge> edges, std::optional<id_range> declared) : declared_(declared) {
  if (edges.size() <= max_edges) ids_ = number_ids(edges);
  if (edges.size() > max_edges || ids_.size() > max_vertices) {
    throw bad_input("the graph is too large: the limits are " + std::to_string(max_vertices) +
                    " vertices and " + std::to_string(max_edges) + " edges.");
  }
  const std::size_t row_count = ids_.size() + 1;

  std::vector<std::atomic<unsigned>> filled(row_count);
  for_each_arc(edges, [&](std::uint64_t row, std::uint64_t) { ++filled[row]; });
  std::vector<unsigned> start(row_count + 1, 0);
  for (std::size_t row = 0; row < row_count; ++row) {
    start[row + 1] = start[row] + filled[row].exchange(start[row]);
  }
  std::vector<unsigned> arcs(start.back());
  for_each_arc(edges, [&](std::uint64_t row, std::uint64_t neighbour) {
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
