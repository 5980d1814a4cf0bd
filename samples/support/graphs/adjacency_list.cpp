// Adjacency lists, as NetworkX writes them: a vertex, and then any of its neighbours, on each line.
#include "support/graphs/graph_formats.hpp"
#include "support/text/list_rows.hpp"

namespace support {

graph parse_adjacency_list(const text_rows& start, const arc_visitor& visit) {
  list_rows rows(start);
  std::vector<edge> edges;
  while (rows.next()) {
    std::optional<std::uint64_t> vertex;
    for (auto field = rows.take_field(); !field.empty(); field = rows.take_field()) {
      if (!vertex && field.back() == ':') field.remove_suffix(1);
      const std::optional<std::uint64_t> id = parse_count(field);
      if (!id) {
        start.refuse_at(rows.line(), "the vertex is " + quoted_field(field) +
                                         ". Write a whole number from 0 to 2^64 - 1, or put '#' "
                                         "before a title.");
      }
      if (!vertex) vertex = id;
      edges.push_back({*vertex, *id});  // The first is a self-loop, which keeps a lone vertex.
      if (visit && *id != *vertex) visit({edges.back(), 1, true, rows.line()});
    }
  }
  if (edges.empty()) {
    start.refuse_at(rows.line(), "no vertices were found. Give each a line, with its neighbours.");
  }
  return {std::move(edges), std::nullopt};
}

}  // namespace support
