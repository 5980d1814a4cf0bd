// The counts that an edge list may give of itself, in its first line or in a comment above that.
#include <algorithm>

#include "support/graphs/graph_formats.hpp"
#include "support/graphs/vertex_ids.hpp"

namespace support {
namespace {

[[noreturn]] void refuse_count(const text_rows& row, std::uint64_t declared, std::size_t found,
                               const std::string& otherwise) {
  row.refuse("this counts " + std::to_string(declared) + " edges, but the file has " +
             std::to_string(found) + ". " +
             (found < declared ? "It may be cut short: fetch it again, or correct" : "Correct") +
             " that count." + otherwise);
}

/// A first line of two or three numbers, with the edges below it.
struct first_line {
  const text_rows& row;
  std::uint64_t vertices;
  std::uint64_t count;
  std::vector<std::uint64_t> ids;

  [[nodiscard]] bool is_id(std::uint64_t id) const {
    return std::binary_search(ids.begin(), ids.end(), id);
  }
  [[nodiscard]] bool counts_vertices_exactly() const {
    return vertices == ids.size() || vertices == ids.back() || vertices == ids.back() + 1;
  }

  /// Where `count` is that of the edges. `width` is the number of fields in the row below.
  [[nodiscard]] bool is_counts(std::size_t width, bool is_forced) const {
    if (vertices < ids.size()) return false;
    if (row.size() != width || row.size() == 3) return true;
    if (counts_vertices_exactly() && !is_id(count)) return true;
    if (is_forced || (!counts_vertices_exactly() && is_id(count) && is_id(vertices))) return false;
    row.refuse(
        "this could be an edge, or the counts of vertices and edges. Put '#' before it if it is "
        "counts, or give --format edge-list if it is an edge.");
  }

  /// Where it is not: whether the line is still too unlike the others to pass for an edge.
  [[nodiscard]] bool seems_counts(std::size_t width) const {
    if (vertices < ids.back()) return false;
    if (row.size() != width || row.size() == 3) return true;
    return counts_vertices_exactly() && 2 * ids.size() > vertices && count > vertices + 1;
  }
};

/// Spares the sorting of ids, for nearly every first line that is an edge.
bool covers_every_id(std::uint64_t vertices, const std::vector<edge>& edges) {
  return std::all_of(edges.begin(), edges.end(),
                     [=](const edge& each) { return std::max(each.from, each.to) <= vertices; });
}

}  // namespace

bool is_line_of_counts(const text_rows& first, std::size_t width, const std::vector<edge>& edges,
                       bool is_forced) {
  const auto vertices = parse_count(first[0]);
  const auto count = parse_count(first[first.size() - 1]);
  if (!vertices || !count || edges.empty()) return false;
  if (first.size() == 1) {
    if (*count == edges.size() || *vertices >= distinct_ids(edges).size()) return true;
    refuse_count(first, *count, edges.size(), " If it is an edge, complete it.");
  }
  if (first.size() > 3 || (first.size() == 3 && first[0] != first[1])) return false;
  const bool agrees = *count == edges.size();
  if (!agrees && (is_forced || !covers_every_id(*vertices, edges))) return false;

  const first_line line{first, *vertices, *count, distinct_ids(edges)};
  if (agrees) return line.is_counts(width, is_forced);
  if (!line.seems_counts(width)) return false;
  refuse_count(first, *count, edges.size(), " If it is an edge, give --format edge-list.");
}

void check_commented_counts(text_rows rows, std::size_t data_line, std::size_t edges) {
  bool follows_konect_kind = false;
  while (rows.next() && rows.line() < data_line) {
    if (!rows.is_comment()) continue;
    // SNAP writes "# Nodes: 5 Edges: 7". KONECT writes "% sym unweighted", then "% 7 5 5".
    const bool is_snap =
        equals_ignoring_case(rows[1], "Nodes:") && equals_ignoring_case(rows[3], "Edges:");
    const std::optional<std::uint64_t> declared =
        parse_count(is_snap               ? rows[4]
                    : follows_konect_kind ? rows[1]
                                          : std::string_view());
    // An undirected edge may be counted once, and listed both ways.
    if (declared && (edges < *declared || (edges + 1) / 2 > *declared)) {
      refuse_count(rows, *declared, edges, "");
    }
    follows_konect_kind = rows[0] == "%" && (rows[1] == "sym" || rows[1] == "asym");
  }
}

}  // namespace support
