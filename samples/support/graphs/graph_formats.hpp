// The parsers behind read_graph. Unless it says otherwise, each is given the rows from the start of
// the text. Each also gives every arc to `visit`, unless that is empty.
#pragma once

#include "support/graphs/graph_file.hpp"
#include "support/text/text_rows.hpp"

namespace support {

bool is_matrix_market_banner(const text_rows& rows);
graph parse_matrix_market(text_rows rows, const arc_visitor& visit);

/// The same, with messages that speak of a matrix.
graph parse_matrix_entries(text_rows rows, const arc_visitor& visit);

bool is_dimacs_line(const text_rows& rows);
graph parse_dimacs(text_rows rows, const arc_visitor& visit);

/// `header` is the first row of numbers.
graph parse_metis(const text_rows& header, const arc_visitor& visit);

/// The same, but nothing if the text is of another format. The file's name settles a doubt.
std::optional<graph> parse_if_metis(const text_rows& header, bool is_named_so,
                                    const arc_visitor& visit);

graph parse_adjacency_list(const text_rows& start, const arc_visitor& visit);

/// With `is_forced`, the user has said that it is one, so it need not look like one.
graph parse_edge_list(const text_rows& start, bool is_forced, const arc_visitor& visit);

/// Field `index` as a weight, which is 1 if it is missing.
double weight_at(const text_rows& rows, std::size_t index);

/// Throws if the data, from row `first` on, seems to be of another format than an edge list.
void refuse_edge_lookalike(const text_rows& first);

/// Whether `first` counts the `edges` below it, as "N", "VERTICES EDGES" or "VERTICES VERTICES
/// EDGES", and is not one of them. `width` is the number of fields in the row after it. Throws if
/// it could be either, or seems to be a count that is wrong.
bool is_line_of_counts(const text_rows& first, std::size_t width, const std::vector<edge>& edges,
                       bool is_forced);

/// Throws if a comment above `data_line` gives another number of edges.
void check_commented_counts(text_rows rows, std::size_t data_line, std::size_t edges);

/// What messages call the parts of a file.
struct nouns {
  const char* entries;
  const char* whole = "graph";
  const char* ids = "vertices";
  const char* id = "vertex";
  const char* from = "the first vertex";
  const char* to = "the second vertex";
};

/// Throws if the header at `rows` declares no vertices, or too much.
void check_declared_size(const text_rows& rows, std::uint64_t vertices, std::uint64_t entries,
                         const nouns& words);

/// The edges of a file whose header declares its vertices, from 1, and how many entries follow.
class declared_edges {
 public:
  /// `rows` is at the header, and refused if that declares too much.
  declared_edges(const text_rows& rows, std::uint64_t vertices, std::uint64_t entries,
                 const nouns& words);

  /// Counts the current row as an entry, which is an edge only if `add` follows.
  void count_entry();
  void add(edge found) { edges_.push_back(found); }

  /// Counts and adds the current row, whose ids are fields `first` and `first + 1`.
  edge add_row(std::size_t first);

  /// `rows` is at the end.
  graph finish();

 private:
  [[nodiscard]] std::string declaration() const;

  const text_rows* rows_;
  id_range ids_;
  std::uint64_t declared_;
  std::uint64_t counted_ = 0;
  std::size_t header_line_;
  nouns words_;
  std::vector<edge> edges_;
};

}  // namespace support
