// What the formats share whose header declares the graph's size.
#include <algorithm>

#include "support/graphs/graph_formats.hpp"

namespace support {

void check_declared_size(const text_rows& rows, std::uint64_t vertices, std::uint64_t entries,
                         const char* noun) {
  if (vertices == 0) rows.refuse("the header declares no vertices. A graph needs at least one.");
  if (vertices > max_vertices || entries > max_edges) {
    rows.refuse("the header declares " + std::to_string(vertices) + " vertices and " +
                std::to_string(entries) + " " + noun + ", but the limits are " +
                std::to_string(max_vertices) + " and " + std::to_string(max_edges) + ".");
  }
}

declared_edges::declared_edges(const text_rows& rows, std::uint64_t vertices, std::uint64_t entries,
                               const char* noun)
    : rows_(&rows), ids_{1, vertices}, declared_(entries), header_line_(rows.line()), noun_(noun) {
  check_declared_size(rows, vertices, entries, noun);
  edges_.reserve(std::min<std::uint64_t>(entries, rows.rows_left()));
}

std::string declared_edges::declaration() const {
  return "the " + std::to_string(declared_) + " " + noun_ + " that line " +
         std::to_string(header_line_) + " declares";
}

void declared_edges::count_entry() {
  if (++counted_ > declared_) {
    rows_->refuse("this is one more than " + declaration() +
                  ". Correct that count, or remove the extra lines.");
  }
}

void declared_edges::add_row(std::size_t first) {
  const edge found{rows_->count_at(first, "the first vertex"),
                   rows_->count_at(first + 1, "the second vertex")};
  for (const std::uint64_t id : {found.from, found.to}) {
    if (ids_.contains(id)) continue;
    rows_->refuse("vertex " + std::to_string(id) + " is out of range: line " +
                  std::to_string(header_line_) + " declares ids from 1 to " +
                  std::to_string(ids_.count) + ". Correct the id or the header.");
  }
  count_entry();
  add(found);
}

graph declared_edges::finish() {
  if (counted_ < declared_) {
    rows_->refuse("the file ends after " + std::to_string(counted_) + " of " + declaration() +
                  ". It may be cut short: fetch it again, or correct that count.");
  }
  return {std::move(edges_), ids_};
}

}  // namespace support
