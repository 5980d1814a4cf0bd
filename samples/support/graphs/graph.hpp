#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace support {

constexpr std::uint64_t max_vertices = 0x7ffffffe;
constexpr std::uint64_t max_edges = 0x7fffffff;

struct edge {
  std::uint64_t from;
  std::uint64_t to;
};

/// The ids that a file declares: `count` of them, from `first` on.
struct id_range {
  std::uint64_t first;
  std::uint64_t count;

  [[nodiscard]] bool contains(std::uint64_t id) const { return id >= first && id - first < count; }
};

/// An undirected graph with no self-loops or repeated edges, in compressed rows.
///
/// Only the ids that an edge mentions get a row, so a declared count alone costs no memory. One
/// last, empty row stands for any other vertex.
class graph {
 public:
  /// Without `declared`, the vertices are the ids that `edges` mention. Throws bad_input past the
  /// limits above.
  graph(std::vector<edge> edges, std::optional<id_range> declared);

  [[nodiscard]] std::uint64_t vertices() const {
    return declared_ ? declared_->count : ids_.size();
  }
  [[nodiscard]] std::uint64_t edges() const { return target_.size() / 2; }
  [[nodiscard]] std::uint64_t smallest_id() const {
    return declared_ ? declared_->first : ids_.front();
  }

  [[nodiscard]] std::size_t rows() const { return offset_.size() - 1; }
  [[nodiscard]] std::optional<unsigned> row_of(std::uint64_t id) const;

  /// The id of a vertex with the most neighbours.
  [[nodiscard]] std::uint64_t busiest_id() const;

  /// Row r's neighbours are `target()[offset()[r]]` up to `target()[offset()[r + 1]]`, in order.
  [[nodiscard]] const std::vector<unsigned>& offset() const { return offset_; }
  [[nodiscard]] const std::vector<unsigned>& target() const { return target_; }

 private:
  std::optional<id_range> declared_;
  std::vector<std::uint64_t> ids_;  // Of each row, in order.
  std::vector<unsigned> offset_;
  std::vector<unsigned> target_;
};

/// The level of each row in a breadth-first search from `source`, or -1 where it is not reached.
std::vector<int> reference_levels(const graph& graph, unsigned source);

}  // namespace support
