// Files of other formats that would read as an edge list, and give another graph.
#include <algorithm>
#include <set>
#include <unordered_set>

#include "support/graphs/graph_formats.hpp"
#include "support/text/list_rows.hpp"

namespace support {
namespace {

/// Square, perhaps beside a column of labels, with a diagonal of zeros or nothing but 0 and 1.
bool is_adjacency_matrix(const text_rows& first, std::size_t labels) {
  if (first.size() < 3 + labels) return false;
  const std::size_t side = first.size() - labels;
  bool has_zero_diagonal = true;
  bool is_binary = true;
  std::size_t count = 0;
  text_rows row = first;
  do {
    if (row.size() != first.size() || count == side) return false;
    for (std::size_t column = 0; column < side; ++column) {
      const std::optional<double> value = parse_real(row[labels + column]);
      has_zero_diagonal = has_zero_diagonal && (column != count || value == 0.0);
      is_binary = is_binary && (value == 0.0 || value == 1.0);
    }
    ++count;
  } while (row.next_data());
  return count == side && (has_zero_diagonal || is_binary);
}

/// Lines of whole numbers, each taken as a vertex and its neighbours.
struct number_lists {
  std::set<std::size_t> widths;
  std::unordered_set<std::uint64_t> vertices;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> arcs;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> edges;  // Of the first two columns.
  std::size_t lines = 0;

  /// False for a line with any other field.
  bool add_line(list_rows& rows) {
    std::uint64_t vertex = 0;
    std::size_t width = 0;
    for (auto field = rows.take_field(); !field.empty(); field = rows.take_field(), ++width) {
      const std::optional<std::uint64_t> id = parse_count(field);
      if (!id) return false;
      if (width == 0) vertex = *id;
      if (width != 0) arcs.emplace_back(vertex, *id);
      if (width == 1) edges.emplace_back(std::minmax(vertex, *id));
    }
    if (width == 0) return true;
    widths.insert(width);
    vertices.insert(vertex);
    ++lines;
    return true;
  }

  [[nodiscard]] bool repeats_a_vertex() const { return vertices.size() < lines; }

  /// More than a line of counts, optional weights or one damaged line would explain.
  [[nodiscard]] bool is_ragged() const { return widths.size() >= 3; }

  [[nodiscard]] bool is_adjacency_list() {
    if (repeats_a_vertex() || widths.empty() || *widths.rbegin() < 3) return false;
    std::sort(edges.begin(), edges.end());
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
    if (2 * edges.size() == arcs.size() && widths.size() == 1) return false;  // The same graph.
    std::sort(arcs.begin(), arcs.end());
    return std::all_of(arcs.begin(), arcs.end(), [&](const auto& arc) {
      const std::pair back{arc.second, arc.first};
      return widths.size() > 1 ? vertices.count(arc.second) != 0
                               : arc != back && std::binary_search(arcs.begin(), arcs.end(), back);
    });
  }
};

bool is_list_for_each_vertex(const text_rows& first) {
  constexpr std::size_t enough_lines = 1000;
  number_lists lists;
  list_rows rows(first);
  if (first.size() == 1) rows.next();  // It may be a count.
  while (rows.next()) {
    if (!lists.add_line(rows)) return false;
    if (lists.lines >= enough_lines && (lists.repeats_a_vertex() || lists.is_ragged())) break;
  }
  if (first.size() == 1 && !lists.is_ragged()) {
    lists.vertices.insert(parse_count(first[0]).value_or(0));
  }
  return lists.is_ragged() || lists.is_adjacency_list();
}

}  // namespace

void refuse_edge_lookalike(const text_rows& first) {
  if (is_adjacency_matrix(first, 0) || is_adjacency_matrix(first, 1)) {
    first.refuse(
        "this looks like an adjacency matrix. Save it as Matrix Market, or give --format edge-list "
        "if each line is an edge.");
  }
  if (is_list_for_each_vertex(first)) {
    first.refuse(
        "these lines look like lists of neighbours, not like edges. Give --format adjacency-list "
        "if each starts with its vertex, --format metis if the first is counts, or --format "
        "edge-list "
        "to read only two columns.");
  }
}

}  // namespace support
