// METIS, the format of the 10th DIMACS Challenge: "VERTICES EDGES [FORMAT [WEIGHTS]]", then a line
// for each vertex that lists its neighbours, from 1. Each edge is listed at both of its ends.
//
// Nothing but that consistency tells it from an edge list, so a file is read to its end even if it
// is damaged, and judged after.
#include <algorithm>
#include <iterator>

#include "support/graphs/graph_formats.hpp"
#include "support/text/bad_input.hpp"
#include "support/text/list_rows.hpp"

namespace support {
namespace {

using std::to_string;

struct metis_header {
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  std::uint64_t values = 0;  // A vertex's size and weights, which come before its neighbours.
  bool has_edge_weights = false;
  bool counts_entries = false;  // `edges` is then the number of neighbours in all lines.
};

std::uint64_t count_fields(list_rows rows) {
  std::uint64_t count = 0;
  while (rows.next()) {
    while (!rows.take_field().empty()) ++count;
  }
  return count;
}

list_rows rows_under(const text_rows& header) {
  list_rows rows(header);
  rows.next();
  return rows;
}

metis_header read_header(const text_rows& row) {
  std::size_t fields = 0;
  list_rows words = rows_under(row);
  while (!words.take_field().empty()) ++fields;
  metis_header header{row.count_at(0, "the number of vertices"),
                      row.count_at(1, "the number of edges")};
  check_declared_size(row, header.vertices, header.edges, {"edges"});
  const std::uint64_t format = fields > 2 ? row.count_at(2, "the format") : 0;
  const std::uint64_t weights = fields > 3 ? row.count_at(3, "the number of weights") : 0;
  const bool has_weights = format / 10 % 10 == 1;
  if (fields > 4 || to_string(format).find_first_not_of("01") != std::string::npos ||
      format > 111 || weights > (has_weights ? max_row_fields : 0)) {
    row.refuse(
        "this is no METIS header. Write 'VERTICES EDGES', then any format of up to three digits, "
        "each 0 or 1, and last how many weights a vertex has, if the format gives it any.");
  }
  header.has_edge_weights = format % 10 == 1;
  header.values = format / 100 + (has_weights ? std::max<std::uint64_t>(weights, 1) : 0);
  // To METIS, 100 means that vertices have sizes. To the Challenge, it means a multigraph.
  if (format == 100 && count_fields(rows_under(row)) != header.vertices + 2 * header.edges) {
    header.values = 0;
    header.counts_entries = true;
  }
  return header;
}

class metis_reader {
 public:
  metis_reader(const text_rows& header, const arc_visitor& visit)
      : row_(header), header_(read_header(header)), visit_(&visit) {}

  /// With `may_give_up`, it stops once the text is plainly an edge list.
  void read(bool may_give_up) {
    constexpr std::size_t enough_rows = 1000;
    list_rows rows = rows_under(row_);
    while (rows.next()) {
      read_vertex(rows);
      if (may_give_up && damage_ && lines_.size() > enough_rows && is_as_wide_as_header()) break;
    }
    std::sort(upward_.begin(), upward_.end());
    std::sort(downward_.begin(), downward_.end());
    check_whole(rows.line());
  }

  [[nodiscard]] const std::optional<bad_input>& damage() const { return damage_; }
  [[nodiscard]] bool is_as_wide_as_header() const {
    return widest_ == 0 || (widest_ == row_.size() && !is_ragged_);
  }
  [[nodiscard]] bool has_ragged_numbers() const { return is_ragged_ && !has_words_; }

  /// Whether most neighbours that come before their vertex list it too. The one edge list that
  /// does is a path written backwards, whose middle line seems to list its own vertex.
  [[nodiscard]] bool is_mostly_mirrored() const {
    if (has_loops_ && is_as_wide_as_header()) return false;
    std::vector<std::uint64_t> both;
    std::set_intersection(upward_.begin(), upward_.end(), downward_.begin(), downward_.end(),
                          std::back_inserter(both));
    return both.size() >= 3 && 2 * both.size() > downward_.size();
  }

  [[nodiscard]] graph finish() const {
    for (const file_arc& each : arcs_) (*visit_)(each);
    std::vector<edge> edges(upward_.size());
    std::transform(upward_.begin(), upward_.end(), edges.begin(), unpacked);
    return {std::move(edges), id_range{1, header_.vertices}};
  }

 private:
  static std::uint64_t packed(std::uint64_t low, std::uint64_t high) { return low << 32 | high; }
  static edge unpacked(std::uint64_t pair) { return {pair >> 32, pair & 0xffffffff}; }

  [[nodiscard]] std::string declared(std::uint64_t count, const char* noun) const {
    return "the " + to_string(count) + " " + noun + " that line " + to_string(row_.line()) +
           " declares";
  }

  /// `cause` is called only for the first.
  template <class Cause>
  void note(std::size_t line, const Cause& cause) {
    if (!damage_) damage_ = bad_line(row_.name(), line, cause());
  }

  void read_weight(std::string_view field, std::size_t line) {
    if (parse_real(field)) return;
    has_words_ = has_words_ || !field.empty();
    note(line, [&] {
      return field.empty() ? "a weight that the METIS header promises is missing. Complete the "
                             "line, or correct the header's format."
                           : "the weight " + quoted_field(field) + " is not a number. Correct it.";
    });
  }

  void read_neighbour(std::uint64_t vertex, std::string_view field, std::size_t line) {
    const std::optional<std::uint64_t> other = parse_count(field);
    ++entries_;
    if (!other || *other == 0 || *other > header_.vertices) {
      has_words_ = has_words_ || !other;
      note(line, [&] {
        return "the neighbour " + quoted_field(field) + " is none of " +
               declared(header_.vertices, "vertices") + ". METIS numbers them from 1.";
      });
    } else if (*other > vertex) {
      upward_.push_back(packed(vertex, *other));
    } else if (*other == vertex) {
      has_loops_ = true;
    } else if (vertex <= header_.vertices) {
      downward_.push_back(packed(*other, vertex));
    }
  }

  void read_vertex(list_rows& rows) {
    const std::size_t line = rows.line();
    std::string_view field = rows.take_field();
    if (lines_.size() >= header_.vertices) {
      if (field.empty()) return;
      note(line, [&] {
        return "this is one more than " + declared(header_.vertices, "vertices") +
               ". Correct that count, or remove lines: in METIS, an empty one is a vertex too.";
      });
    }
    lines_.push_back(line);

    std::size_t width = 0;
    for (; !field.empty(); field = rows.take_field(), ++width) {
      if (is_weight(width)) {
        read_weight(field, line);
        if (*visit_ && width >= header_.values) arcs_.back().weight = parse_real(field).value_or(1);
      } else {
        read_neighbour(lines_.size(), field, line);
        if (*visit_) {
          arcs_.push_back({{lines_.size(), parse_count(field).value_or(0)}, 1, false, line});
        }
      }
    }
    if (is_weight(width)) read_weight({}, line);
    if (width == 0) return;
    is_ragged_ = is_ragged_ || (widest_ != 0 && width != widest_);
    widest_ = std::max(widest_, width);
  }

  [[nodiscard]] bool is_weight(std::size_t place) const {
    return place < header_.values ||
           (header_.has_edge_weights && (place - header_.values) % 2 == 1);
  }

  void check_whole(std::size_t last_line) {
    if (lines_.size() < header_.vertices) {
      note(last_line, [&] {
        return "the file ends after " + to_string(lines_.size()) + " of " +
               declared(header_.vertices, "vertices") +
               ". It may be cut short, or have lost the empty lines that METIS has for vertices "
               "with no neighbour: fetch it again, or correct that count.";
      });
    }
    if (damage_) return;
    const auto [up, down] =
        std::mismatch(upward_.begin(), upward_.end(), downward_.begin(), downward_.end());
    if (up != upward_.end() || down != downward_.end()) {
      const bool is_upward = down == downward_.end() || (up != upward_.end() && *up < *down);
      edge lone = unpacked(is_upward ? *up : *down);
      if (!is_upward) std::swap(lone.from, lone.to);
      note(lines_[lone.from - 1], [&] {
        return "vertex " + to_string(lone.from) + " lists " + to_string(lone.to) +
               " more often than line " + to_string(lines_[lone.to - 1]) + " lists " +
               to_string(lone.from) + ". In METIS, list each edge at both of its ends.";
      });
    }
    // A self-loop may be listed once or twice.
    const std::uint64_t with_single_loops = entries_ - upward_.size();
    if (entries_ != 2 * header_.edges && with_single_loops != header_.edges &&
        (!header_.counts_entries || entries_ != header_.edges)) {
      note(row_.line(), [&] {
        return "the METIS header declares " + to_string(header_.edges) +
               " edges, but the file has " + to_string(with_single_loops) +
               ". Correct that count, in which an edge counts once.";
      });
    }
  }

  text_rows row_;
  metis_header header_;
  const arc_visitor* visit_;
  std::vector<file_arc> arcs_;           // For that, once the file has proved to be METIS.
  std::vector<std::size_t> lines_;       // Of each vertex.
  std::vector<std::uint64_t> upward_;    // Edges as their lower end lists them,
  std::vector<std::uint64_t> downward_;  // and as their higher end does.
  std::uint64_t entries_ = 0;
  std::size_t widest_ = 0;
  bool is_ragged_ = false;
  bool has_words_ = false;
  bool has_loops_ = false;
  std::optional<bad_input> damage_;
};

}  // namespace

graph parse_metis(const text_rows& header, const arc_visitor& visit) {
  metis_reader reader(header, visit);
  reader.read(false);
  if (const auto& damage = reader.damage()) throw bad_input(*damage);
  return reader.finish();
}

std::optional<graph> parse_if_metis(const text_rows& header, bool is_named_so,
                                    const arc_visitor& visit) {
  std::optional<metis_reader> reader;
  try {
    reader.emplace(header, visit);
  } catch (const bad_input&) {
    return std::nullopt;
  }
  reader->read(true);
  const bool fits_edge_list = reader->is_as_wide_as_header() && !is_named_so;
  const std::optional<bad_input>& damage = reader->damage();
  if (!damage) {
    if (!fits_edge_list) return reader->finish();
    header.refuse(
        "this could be an edge list, or a METIS file. Give --format edge-list or --format metis.");
  }
  if ((reader->is_mostly_mirrored() && !fits_edge_list) ||
      (reader->has_ragged_numbers() && is_named_so)) {
    throw bad_input(damage->what() + std::string(" If this is no METIS file, give --format."));
  }
  return std::nullopt;
}

}  // namespace support
