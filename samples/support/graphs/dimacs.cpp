// DIMACS: "p sp VERTICES ARCS", then "a FROM TO WEIGHT" or "e FROM TO"; "c" starts a comment.
#include "support/graphs/graph_formats.hpp"

namespace support {
namespace {

bool starts_with_letter(const text_rows& rows, const char* letter) {
  return equals_ignoring_case(rows[0], letter);
}

bool is_arc(const text_rows& rows) {
  return starts_with_letter(rows, "a") || starts_with_letter(rows, "e");
}

}  // namespace

bool is_dimacs_line(const text_rows& rows) {
  if (starts_with_letter(rows, "p")) return parse_real(rows[2]).has_value();
  return is_arc(rows) && parse_count(rows[1]) && parse_count(rows[2]);
}

graph parse_dimacs(text_rows rows, const arc_visitor& visit) {
  while (rows.next() && !is_dimacs_line(rows)) {
  }
  if (!is_dimacs_line(rows)) {
    rows.refuse_at(
        1,
        "the DIMACS problem line is missing. Add 'p sp VERTICES ARCS', or give another --format.");
  }
  if (is_arc(rows)) {
    rows.refuse("this arc comes before any problem line. Add 'p sp VERTICES ARCS' above it.");
  }
  declared_edges edges(rows, rows.count_at(2, "the number of vertices"),
                       rows.count_at(3, "the number of arcs"), {"arcs"});
  while (rows.next_data()) {
    if (is_arc(rows)) {
      const edge ends = edges.add_row(1);
      if (visit) visit({ends, weight_at(rows, 3), starts_with_letter(rows, "e"), rows.line()});
    } else if (!starts_with_letter(rows, "c") &&
               !starts_with_letter(rows, "n")) {  // "n" marks a vertex.
      rows.refuse(
          "a line that starts with " + quoted_field(rows[0]) +
          " cannot follow the problem line. Write 'a FROM TO WEIGHT', or 'c' for a comment.");
    }
  }
  return edges.finish();
}

}  // namespace support
