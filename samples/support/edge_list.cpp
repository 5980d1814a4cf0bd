// Edge lists: two ids a line, under any title, header or line of counts.
#include <algorithm>
#include <array>

#include "support/graph_formats.hpp"

namespace support {
namespace {

struct id_columns {
  std::size_t from = 0;
  std::size_t to = 1;
};

template <std::size_t Size>
std::optional<std::size_t> column_named(const text_rows& header, const std::array<const char*, Size>& names) {
  for (std::size_t column = 0; column < header.size(); ++column) {
    const auto matches = [&](const char* name) { return equals_ignoring_case(header[column], name); };
    if (std::any_of(names.begin(), names.end(), matches)) return column;
  }
  return std::nullopt;
}

/// The columns that a header names, or else the first two that have any name: a data frame's
/// index column has none.
id_columns columns_of(const text_rows& header) {
  constexpr std::array from_names{"source", "src", "from", "u", "node1", "source_id", "from_id", "FromNodeId"};
  constexpr std::array to_names{"target", "dst", "dest", "destination", "to", "v", "node2", "target_id", "to_id", "ToNodeId"};
  const auto from = column_named(header, from_names);
  const auto to = column_named(header, to_names);
  // In a title such as "Links from A to B" those words name no columns.
  if (from && to) return {*from, *to};
  return header[0].empty() && header.size() > 2 ? id_columns{1, 2} : id_columns{};
}

/// A row of data starts with a number, or is a damaged one that has numbers where the ids go.
bool looks_like_data(const text_rows& rows) {
  const bool first = parse_real(rows[0]).has_value();
  const bool second = parse_real(rows[1]).has_value();
  return first ? second || rows.size() == 1 || rows[1].empty() : false;
}

/// Whether the first row, held in `first`, counts the `edges` below it and is not one of them.
bool is_line_of_counts(const text_rows& first, std::size_t later_width, const std::vector<edge>& edges) {
  if (first.size() > 3 || edges.empty()) return false;
  std::uint64_t largest = 0;
  for (const edge& each : edges) largest = std::max({largest, each.from, each.to});
  const auto vertices = parse_count(first[0]);
  const auto count = parse_count(first[first.size() - 1]);
  if (first.size() == 1) return vertices && (*vertices == edges.size() || *vertices >= largest);
  if (first.size() == 3 && first[0] != first[1]) return false;
  if (!vertices || count != edges.size()) return false;

  std::vector<std::uint64_t> ids;
  for (const edge& each : edges) ids.insert(ids.end(), {each.from, each.to});
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  if (*vertices < ids.size()) return false;
  const bool could_be_edge = first.size() == later_width && first.size() == 2 &&
                             std::binary_search(ids.begin(), ids.end(), *count);
  if (!could_be_edge) return true;
  if (*vertices > ids.size() + 1 && *vertices != largest && *vertices != largest + 1) return false;
  first.refuse("this could be an edge, or the counts of vertices and edges. Put '#' before it if it is counts; move it down a line if it is an edge.");
}

}  // namespace

graph parse_edge_list(text_rows rows) {
  std::optional<text_rows> header;
  while (rows.next_data() && !looks_like_data(rows)) header = rows;
  if (rows.size() == 0) {
    rows.refuse("the file holds no edges. Give two whole-number vertex ids a line, or a Matrix Market or DIMACS file.");
  }
  if (header && header->size() == rows.size() && parse_count((*header)[1]) && !parse_count((*header)[0]) &&
      header->operator[](0).find_first_of("0123456789") != std::string_view::npos) {
    (void)header->count_at(0, "the first vertex");
  }

  const text_rows first = rows;
  std::vector<edge> edges;
  std::size_t width = 0;
  id_columns columns;
  const auto edge_of = [&](const text_rows& row) {
    return edge{row.count_at(columns.from, "the first vertex"), row.count_at(columns.to, "the second vertex")};
  };
  while (rows.next_data()) {
    if (width == 0) {
      width = rows.size();
      if (header && header->size() == width) columns = columns_of(*header);
    }
    edges.push_back(edge_of(rows));
  }
  if (width == 0 && header && header->size() == first.size()) columns = columns_of(*header);
  if (!is_line_of_counts(first, width, edges)) edges.push_back(edge_of(first));
  return {std::move(edges), std::nullopt};
}

}  // namespace support
