// Edge lists: two ids a line, under any title, header or line of counts.
#include <algorithm>
#include <array>

#include "support/graphs/graph_formats.hpp"

namespace support {
namespace {

struct id_columns {
  std::size_t from = 0;
  std::size_t to = 1;
  bool are_named = false;
};

template <std::size_t Size>
std::optional<std::size_t> column_named(const text_rows& header,
                                        const std::array<const char*, Size>& names) {
  for (std::size_t column = 0; column < header.size(); ++column) {
    const auto matches = [&](const char* name) {
      return equals_ignoring_case(header[column], name);
    };
    if (std::any_of(names.begin(), names.end(), matches)) return column;
  }
  return std::nullopt;
}

/// The columns that a header names, or else the first two that have any name: a data frame's
/// index column has none.
id_columns columns_of(const text_rows& header) {
  constexpr std::array from_names{"source", "src",       "from",    "u",
                                  "node1",  "source_id", "from_id", "FromNodeId"};
  constexpr std::array to_names{"target", "dst",   "dest",      "destination", "to",
                                "v",      "node2", "target_id", "to_id",       "ToNodeId"};
  const auto from = column_named(header, from_names);
  const auto to = column_named(header, to_names);
  if (from && to) return {*from, *to, true};
  if (header[0].empty() && header.size() > 2) return {1, 2};
  if (parse_count(header[0]) || parse_count(header[1])) {
    header.refuse(
        "this could be a title, or an edge with a bad id. Put '#' before it, or write two whole "
        "numbers.");
  }
  return {};
}

/// For a header, and a row below it. A column of numbers that could be the weights is refused.
std::optional<std::size_t> weight_column(const text_rows& header, const text_rows& row,
                                         id_columns ids) {
  constexpr std::array names{"weight", "w", "cost", "length", "distance", "dist", "value"};
  if (const auto named = column_named(header, names)) return named;
  for (std::size_t column = 0; column < header.size(); ++column) {
    const bool is_known = column == ids.from || column == ids.to || header[column].empty() ||
                          equals_ignoring_case(header[column], "id");
    if (is_known || !parse_real(row[column])) continue;
    header.refuse("the column " + quoted_field(header[column]) +
                  " could hold the weights. Name it 'weight', or remove it.");
  }
  return std::nullopt;
}

bool starts_data(const text_rows& rows) {
  return parse_real(rows[0]) && (rows[1].empty() || parse_real(rows[1]));
}

/// Moves to the first row of data, and returns the rows above it that are not comments.
std::vector<text_rows> skip_preamble(text_rows& rows) {
  constexpr std::size_t most_rows = 20;
  std::vector<text_rows> preamble;
  while (preamble.size() <= most_rows && rows.next_data()) {
    if (starts_data(rows) || (!preamble.empty() && parse_real(rows[1]) && parse_real(rows[2]))) {
      return preamble;
    }
    preamble.push_back(rows);
  }
  rows.refuse_at(preamble.empty() ? rows.line() : preamble.front().line(),
                 "no edges were found. Give two whole-number vertex ids a line, or a Matrix "
                 "Market, DIMACS or METIS file.");
}

edge edge_of(const text_rows& row, id_columns columns) {
  return {row.count_at(columns.from, "the first vertex"),
          row.count_at(columns.to, "the second vertex")};
}

}  // namespace

double weight_at(const text_rows& rows, std::size_t index) {
  const std::string_view field = rows[index];
  // NetworkX writes {} for an edge with no data. A lone sign starts a comment, but #N/A does not.
  if (field.empty() || field == "{}" || field == "#" || field == "%") return 1;
  const std::optional<double> weight = parse_real(field);
  if (!weight) {
    rows.refuse("the weight " + quoted_field(field) +
                " is not a number. Write one, or leave it out for a weight of 1.");
  }
  return *weight;
}

graph parse_edge_list(const text_rows& start, bool is_forced, const arc_visitor& visit) {
  text_rows rows = start;
  const std::vector<text_rows> preamble = skip_preamble(rows);
  const text_rows first = rows;
  text_rows typical = rows;  // The second row if there is one, since the first may be counts.
  if (!typical.next_data()) typical = first;

  // A title and a header can be as wide as the data. More such rows are data.
  const auto is_as_wide = [&](const text_rows& row) { return row.size() == typical.size(); };
  if (std::count_if(preamble.begin(), preamble.end(), is_as_wide) > 2) {
    std::find_if(preamble.begin(), preamble.end(), is_as_wide)
        ->refuse(
            "this looks like an edge between names. Number the vertices, or put '#' before a "
            "title.");
  }

  id_columns columns;
  std::optional<std::size_t> weights = 2;
  if (!preamble.empty()) {
    const text_rows header = preamble.back().split_like(typical);
    // A row of another width is a title, in which "from" and "to" name no columns.
    if (header.size() == typical.size() || header.size() == first.size()) {
      columns = columns_of(header);
      if (visit) weights = weight_column(header, typical, columns);
    }
  }
  if (!is_forced && !columns.are_named) refuse_edge_lookalike(first);

  std::vector<edge> edges;
  edges.reserve(rows.rows_left());
  const auto add = [&](const text_rows& row) {
    edges.push_back(edge_of(row, columns));
    if (visit) visit({edges.back(), weights ? weight_at(row, *weights) : 1, true, row.line()});
  };
  while (rows.next_data()) {
    // Blanks run together, so a short row may have an empty cell where an id should be.
    rows.size() < first.size() ? add(rows.split_like(rows)) : add(rows);
  }
  if (!is_line_of_counts(first, typical.size(), edges, is_forced)) {
    add(first.size() < typical.size() ? first.split_like(first) : first);
  }
  check_commented_counts(start, first.line(), edges.size());
  return {std::move(edges), std::nullopt};
}

}  // namespace support
