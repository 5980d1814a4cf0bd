// The rows of a table of points. Whatever could be read in two ways is refused.
#include <algorithm>
#include <array>
#include <cmath>

#include "support/points/point_layout.hpp"
#include "support/text/text_file.hpp"

namespace support {
namespace {

/// Such as "1,234", but not "0,234" or "1234,567".
bool may_group_thousands(std::string_view field) {
  if (starts_with(field, "-") || starts_with(field, "+")) field.remove_prefix(1);
  const std::size_t comma = field.find(',');
  return comma >= 1 && comma <= 3 && field[0] != '0' && field.size() == comma + 4;
}

bool names_totals(std::string_view field) {
  constexpr std::array<std::string_view, 4> words{"total", "totals", "grand total", "sum"};
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return equals_ignoring_case(field, word); });
}

/// Tells a file's decimal mark from a mark of thousands.
class decimal_marks {
 public:
  void note(std::string_view field, std::size_t line) {
    if (point_.line == 0 && field.find('.') != std::string_view::npos) point_ = {field, line};
    if (comma_is_decimal_ || field.find(',') == std::string_view::npos) return;
    if (comma_.line == 0) comma_ = {field, line};
    comma_is_decimal_ = !may_group_thousands(field);
  }

  void check(const text_rows& rows, char separator) const {
    if (comma_.line == 0) return;
    if (point_.line != 0) {
      rows.refuse_at(
          std::max(point_.line, comma_.line),
          quoted_field(point_.field) + " has a point and " + quoted_field(comma_.field) +
              " a comma, so one may mark thousands. Use one decimal mark, and no other.");
    }
    if (!comma_is_decimal_ && separator != ';') {
      rows.refuse_at(comma_.line, "the comma in " + quoted_field(comma_.field) +
                                      " could be decimal, or mark thousands. Use a decimal point, "
                                      "and no other mark.");
    }
  }

 private:
  struct sighting {
    std::string_view field;
    std::size_t line = 0;
  };
  sighting point_;
  sighting comma_;
  bool comma_is_decimal_ = false;
};

class point_reader {
 public:
  explicit point_reader(point_layout layout) : layout_(std::move(layout)), rows_(layout_.rows) {}

  point_table read() {
    rows_.fix_separator(layout_.separator);
    points_.reserve(rows_.rows_left());
    std::optional<text_rows> first;
    std::size_t line_of_totals = 0;
    while (rows_.next()) {
      if (rows_.is_comment() && !is_data_despite_mark()) continue;
      if (!first) first = rows_;
      if (rows_.size() != layout_.names.size()) check_width();
      if (points_.size() == max_points) {
        rows_.refuse("this passes the limit of " + std::to_string(max_points) +
                     " points. Split the file.");
      }
      points_.push_back({coordinate(layout_.x), coordinate(layout_.y)});
      line_of_totals = names_totals(rows_[0]) ? rows_.line() : 0;
    }
    if (line_of_totals != 0) {
      rows_.refuse_at(
          line_of_totals,
          "this last row could be a point, or totals. Put '#' before it, or rename it.");
    }
    if (!first) rows_.refuse("no points follow the header. The file may be cut short.");
    marks_.check(rows_, layout_.separator);
    if (!layout_.has_header) drop_line_of_counts(*first);
    for (const text_rows& row : layout_.above) check_is_no_point(row.split_at(layout_.separator));
    return {std::move(points_), layout_.names[layout_.x], layout_.names[layout_.y]};
  }

 private:
  [[nodiscard]] bool holds_point(const text_rows& row) const {
    return parse_real(row[layout_.x]) && parse_real(row[layout_.y]);
  }

  /// A first cell such as "#12" is data if it is quoted.
  [[nodiscard]] bool is_data_despite_mark() const {
    if (!holds_point(rows_)) return false;
    const std::string_view text = rows_.text();
    if (starts_with(text, "\"")) return true;
    const std::size_t after = text.find_first_not_of("#%/");
    if (text[after] == ' ' || rows_.size() > layout_.names.size()) return false;
    rows_.refuse(
        "this could be a comment, or a point. Put a space after the mark, or quote the first "
        "cell.");
  }

  /// Refuses a row in which the coordinates may have moved to other columns.
  void check_width() const {
    const std::size_t width = layout_.names.size();
    if (rows_.size() < width && layout_.separator != ' ') return;
    const std::size_t after = std::max(layout_.x, layout_.y) + 1;
    bool is_in_place = rows_.size() > width && !parse_real(rows_[after]);
    for (std::size_t i = 0; i < after; ++i) is_in_place = is_in_place && parse_real(rows_[i]);
    if (is_in_place) return;
    rows_.refuse("this has " + std::to_string(rows_.size()) + " fields, but " +
                 (layout_.has_header ? "the header" : "the first row") + " has " +
                 std::to_string(width) +
                 ", so its columns are in doubt. Give each row the same fields, and quote any "
                 "that holds the separator.");
  }

  double coordinate(std::size_t column) {
    const std::string_view field = rows_[column];
    const std::optional<double> value = parse_real(field);
    if (value && std::isfinite(*value)) {
      marks_.note(field, rows_.line());
      return *value;
    }
    const std::string name = quoted_field(layout_.names[column]);
    if (field.empty()) rows_.refuse(name + " is empty. Complete the line, or remove it.");
    rows_.refuse(name + " is " + quoted_field(field) +
                 ". Write a finite number with no unit or mark of thousands, or remove the line.");
  }

  /// "POINTS 2", as some tools write it, was read as the first point.
  void drop_line_of_counts(const text_rows& first) {
    const point counts{static_cast<double>(points_.size() - 1), 2};
    if (counts.x == 0 || first.size() != 2 || !is_digits(first[0]) || !is_digits(first[1]) ||
        parse_real(first[0]) != counts.x || parse_real(first[1]) != counts.y) {
      return;
    }
    const auto is_whole = [](point at) { return at == point{std::floor(at.x), std::floor(at.y)}; };
    if (std::all_of(points_.begin(), points_.end(), is_whole)) {
      first.refuse(
          "this could be a point, or the counts of rows and columns. Put '#' before it, or a "
          "header such as 'x,y' above it.");
    }
    points_.erase(points_.begin());
  }

  /// For a row above the data, which is a title or a count unless it looks like a point.
  void check_is_no_point(const text_rows& row) const {
    const text_rows loose = row.split_like(row);
    if (parse_count(loose[0]) == points_.size()) return;
    if (loose.size() == 1 && parse_count(loose[0])) {
      row.refuse("this looks like a count, but " + std::to_string(points_.size()) +
                 " points follow. The file may be cut short; if not, put '#' before this line.");
    }
    const bool holds_half = parse_real(row[layout_.x]) || parse_real(row[layout_.y]);
    const bool is_numbers = parse_real(loose[0]) && parse_real(loose[1]);
    if (layout_.has_header ? holds_point(row)
                           : is_numbers || (holds_half && row.size() <= layout_.names.size())) {
      row.refuse(
          "this could be a title, or a point that is damaged or out of place. Put '#' before it, "
          "or make it like the other points.");
    }
  }

  point_layout layout_;
  text_rows rows_;
  decimal_marks marks_;
  std::vector<point> points_;
};

}  // namespace

point_table parse_points(const std::string& name, std::string_view text,
                         const point_columns& wanted) {
  return point_reader(find_point_layout(text_rows(name, text), wanted)).read();
}

point_table read_points(const std::string& path, const point_columns& wanted) {
  return parse_points(path, read_text(path), wanted);
}

}  // namespace support
