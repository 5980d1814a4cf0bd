// Matrix Market, as an adjacency matrix. Every stored entry of a sparse matrix is an edge, and
// every entry of a dense one that is not zero.
#include <initializer_list>

#include "support/graphs/graph_formats.hpp"

namespace support {
namespace {

struct banner {
  bool dense;
  std::size_t values;  // Numbers in an entry, after its indices.
  bool whole;          // Otherwise only the lower triangle is stored,
  bool diagonal;       // with or without the diagonal.
};

constexpr nouns matrix_nouns{"entries", "matrix", "rows", "index", "the row", "the column"};

/// For an entry whose values start at field `first`. With no diagonal, the matrix is skew.
void visit_entry(const text_rows& rows, const banner& kind, edge at, std::size_t first,
                 const arc_visitor& visit) {
  if (!visit) return;
  const double value = kind.values == 0 ? 1 : weight_at(rows, first);
  visit({at, value, !kind.whole && kind.diagonal, rows.line()});
  if (!kind.diagonal) visit({{at.to, at.from}, -value, false, rows.line()});
}

std::string_view one_of(const text_rows& rows, std::size_t index, const char* what,
                        std::initializer_list<std::string_view> words) {
  std::string list;
  for (const std::string_view word : words) {
    if (equals_ignoring_case(rows[index], word)) return word;
    list.append(list.empty() ? "" : ", ").append(word);
  }
  rows.refuse("the banner's " + std::string(what) + " is " + quoted_field(rows[index]) +
              ". Write one of: " + list + ".");
}

banner parse_banner(const text_rows& rows) {
  one_of(rows, 1, "object", {"matrix"});
  const auto format = one_of(rows, 2, "format", {"coordinate", "array"});
  const auto field = one_of(
      rows, 3, "field", {"real", "double", "integer", "unsigned-integer", "complex", "pattern"});
  const auto symmetry =
      one_of(rows, 4, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"});
  if (format == "array" && field == "pattern") {
    rows.refuse("an array cannot be a pattern. Write 'coordinate', or the values' type.");
  }
  std::size_t values = 1;
  if (field == "pattern") values = 0;
  if (field == "complex") values = 2;
  return {format == "array", values, symmetry == "general", symmetry != "skew-symmetric"};
}

/// Whether any of the entry's values, from field `first` on, is not zero.
bool read_values(const text_rows& rows, std::size_t first, std::size_t count) {
  bool any = false;
  for (std::size_t i = first; i < first + count; ++i) {
    const auto value = parse_real(rows[i]);
    if (rows[i].empty()) {
      rows.refuse(
          "a value that the banner promises is missing. Complete the line, or write 'pattern' in "
          "the banner.");
    }
    if (!value) rows.refuse("the value " + quoted_field(rows[i]) + " is not a number. Correct it.");
    any = any || *value != 0;
  }
  return any;
}

graph parse_sparse(text_rows& rows, const banner& kind, std::uint64_t side, const nouns& words,
                   const arc_visitor& visit) {
  declared_edges edges(rows, side, rows.count_at(2, "the number of entries"), words);
  while (rows.next_data()) {
    const edge at = edges.add_row(0);
    read_values(rows, 2, kind.values);
    visit_entry(rows, kind, at, 2, visit);
  }
  return edges.finish();
}

graph parse_dense(text_rows& rows, const banner& kind, std::uint64_t side, const nouns& words,
                  const arc_visitor& visit) {
  const std::uint64_t below = kind.diagonal ? 0 : 1;
  // This can wrap only for a side that is refused anyway.
  const std::uint64_t entries = kind.whole ? side * side : (side - below) * (side - below + 1) / 2;
  declared_edges edges(rows, side, entries, words);
  const auto first_row = [&](std::uint64_t column) { return kind.whole ? 1 : column + below; };
  edge at{first_row(1), 1};
  while (rows.next_data()) {
    edges.count_entry();
    if (read_values(rows, 0, kind.values)) {
      edges.add(at);
      visit_entry(rows, kind, at, 0, visit);
    }
    at = at.from < side ? edge{at.from + 1, at.to} : edge{first_row(at.to + 1), at.to + 1};
  }
  return edges.finish();
}

graph parse_as(text_rows& rows, bool is_graph, const arc_visitor& visit) {
  while (rows.next() && !is_matrix_market_banner(rows)) {
  }
  if (!is_matrix_market_banner(rows)) {
    rows.refuse_at(
        1, std::string("the Matrix Market banner is missing. Add one, such as '%%MatrixMarket "
                       "matrix coordinate ") +
               (is_graph ? "pattern general', or give --format edge-list if it is an edge list."
                         : "real general'."));
  }
  const banner kind = parse_banner(rows);
  if (visit && kind.values == 2) {
    rows.refuse("the values are complex. Give a matrix of real numbers or integers.");
  }
  if (!rows.next_data()) {
    rows.refuse("the file ends before its size line. It may be cut short: fetch it again.");
  }
  const std::uint64_t height = rows.count_at(0, "the number of rows");
  const std::uint64_t width = rows.count_at(1, "the number of columns");
  if (height != width) {
    rows.refuse("the matrix is " + std::to_string(height) + " by " + std::to_string(width) +
                (is_graph ? ", but a graph's must be square. For a bipartite graph, give the "
                            "columns ids of their own."
                          : ", which is not square. Give one with as many rows as columns."));
  }
  const nouns words = is_graph ? nouns{"entries"} : matrix_nouns;
  return (kind.dense ? parse_dense : parse_sparse)(rows, kind, height, words, visit);
}

}  // namespace

bool is_matrix_market_banner(const text_rows& rows) {
  return equals_ignoring_case(rows[0], "%%MatrixMarket") ||
         equals_ignoring_case(rows[0], "%MatrixMarket");
}

graph parse_matrix_market(text_rows rows, const arc_visitor& visit) {
  return parse_as(rows, true, visit);
}

graph parse_matrix_entries(text_rows rows, const arc_visitor& visit) {
  return parse_as(rows, false, visit);
}

}  // namespace support
