// The parsers behind read_graph. Each is given the rows from the start of the text.
#pragma once

#include "support/graph.hpp"
#include "support/text_rows.hpp"

namespace support {

bool is_matrix_market_banner(const text_rows& rows);
graph parse_matrix_market(text_rows rows);

bool is_dimacs_line(const text_rows& rows);
graph parse_dimacs(text_rows rows);

graph parse_edge_list(text_rows rows);

/// The edges of a file whose header declares its vertices, from 1, and how many entries follow.
class declared_edges {
 public:
  /// `rows` is at the header, and refused if that declares too much. `noun` names the entries.
  declared_edges(const text_rows& rows, std::uint64_t vertices, std::uint64_t entries,
                 const char* noun);

  /// Counts the current row as an entry, which is an edge only if `add` follows.
  void count_entry();
  void add(edge found) { edges_.push_back(found); }

  /// Counts and adds the current row, whose ids are fields `first` and `first + 1`.
  void add_row(std::size_t first);

  /// `rows` is at the end.
  graph finish();

 private:
  [[nodiscard]] std::string declaration() const;

  const text_rows* rows_;
  id_range ids_;
  std::uint64_t declared_;
  std::uint64_t counted_ = 0;
  std::size_t header_line_;
  const char* noun_;
  std::vector<edge> edges_;
};

}  // namespace support
