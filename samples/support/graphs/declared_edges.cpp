// What the formats share whose header declares the graph's size.
#include <algorithm>

#include "support/graphs/graph_formats.hpp"

namespace support {

void check_declared_size(const text_rows& rows, std::uint64_t vertices, std::uint64_t entries,
                         const nouns& words) {
  if (vertices == 0) {
    rows.refuse("the header declares no " + std::string(words.ids) + ". A " + words.whole +
                " needs at least one.");
  }
  if (vertices > max_vertices || entries > max_edges) {
    rows.refuse("the header declares " + std::to_string(vertices) + " " + words.ids + " and " +
                std::to_string(entries) + " " + words.entries + ", but the limits are " +
                std::to_string(max_vertices) + " and " + std::to_string(max_edges) + ".");
  }
}

declared_edges::declared_edges(const text_rows& rows, std::uint64_t vertices, std::uint64_t entries,
                               const nouns& words)
    : rows_(&rows),
      ids_{1, vertices},
      declared_(entries),
      header_line_(rows.line()),
      words_(words) {
  check_declared_size(rows, vertices, entries, words);
  edges_.reserve(std::min<std::uint64_t>(entries, rows.rows_left()));
}

std::string declared_edges::declaration() const {
  return "the " + std::to_string(declared_) + " " + words_.entries + " that line " +
         std::to_string(header_line_) + " declares";
}

void declared_edges::count_entry() {
  if (++counted_ > declared_) {
    rows_->refuse("this is one more than " + declaration() +
                  ". Correct that count, or remove the extra lines.");
  }
}

edge declared_edges::add_row(std::size_t first) {
  const edge found{rows_->count_at(first, words_.from), rows_->count_at(first + 1, words_.to)};
  for (const std::uint64_t id : {found.from, found.to}) {
    if (ids_.contains(id)) continue;
    rows_->refuse(words_.id + (" " + std::to_string(id)) + " is out of range: line " +
                  std::to_string(header_line_) + " declares ids from 1 to " +
                  std::to_string(ids_.count) + ". Correct the id or the header.");
  }
  count_entry();
  add(found);
  return found;
}

graph declared_edges::finish() {
  if (counted_ < declared_) {
    rows_->refuse("the file ends after " + std::to_string(counted_) + " of " + declaration() +
                  ". It may be cut short: fetch it again, or correct that count.");
  }
  return {std::move(edges_), ids_};
}

}  // namespace support
