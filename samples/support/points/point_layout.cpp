#include "support/points/point_layout.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace support {
namespace {

using name_list = std::vector<std::string>;
using column_list = std::vector<std::size_t>;

constexpr std::size_t most_rows_above = 50;

/// The comma is last, because in "1,5;2,5" and in "1,5 2,5" it is a decimal comma.
constexpr std::array separators{'\t', ';', '|', ' ', ','};

/// A header may be a comment, as NumPy writes it.
name_list names_in(const text_rows& header, char separator) {
  name_list names;
  for (std::size_t i = 0; i < header.size(); ++i) names.emplace_back(header[i]);
  if (!header.is_comment()) return names;
  names[0].erase(0, names[0].find_first_not_of("#%/ \t"));
  if (names[0].empty() && separator == ' ') names.erase(names.begin());
  return names;
}

bool has_word(std::string_view name, std::string_view word) {
  const auto is_part = [&](std::size_t at) {
    return at < name.size() && std::isalnum(static_cast<unsigned char>(name[at])) != 0;
  };
  for (std::size_t at = 0; at + word.size() <= name.size(); ++at) {
    if (!is_part(at - 1) && !is_part(at + word.size()) &&
        equals_ignoring_case(name.substr(at, word.size()), word)) {
      return true;
    }
  }
  return false;
}

/// A way to know the two columns by their names.
struct naming {
  std::vector<std::string_view> x;
  std::vector<std::string_view> y;
  bool (*matches)(std::string_view name, std::string_view word);
};

/// The best first.
const std::vector<naming>& namings() {
  static const std::vector<naming> all = [] {
    const std::vector<std::string_view> longitude{"longitude", "lon", "lng", "long"};
    const std::vector<std::string_view> latitude{"latitude", "lat"};
    return std::vector<naming>{{longitude, latitude, equals_ignoring_case},
                               {{"x"}, {"y"}, equals_ignoring_case},
                               {longitude, latitude, has_word},
                               {{"x"}, {"y"}, has_word}};
  }();
  return all;
}

template <class Test>
column_list columns_where(const name_list& names, const Test& test) {
  column_list found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (test(names[i])) found.push_back(i);
  }
  return found;
}

column_list columns_called(const name_list& names, const std::string& wanted) {
  column_list found = columns_where(names, [&](const auto& name) { return name == wanted; });
  if (found.empty()) {
    found =
        columns_where(names, [&](const auto& name) { return equals_ignoring_case(name, wanted); });
  }
  const std::uint64_t number = parse_count(wanted).value_or(0);
  if (found.empty() && number >= 1 && number <= names.size()) found.push_back(number - 1);
  return found;
}

struct matches {
  column_list x;
  column_list y;

  [[nodiscard]] bool has_both() const { return !x.empty() && !y.empty(); }
};

matches match_names(const name_list& names, const point_columns& wanted) {
  for (const naming& way : namings()) {
    const auto find = [&](const std::optional<std::string>& given, const auto& words) {
      if (given) return columns_called(names, *given);
      return columns_where(names, [&](const std::string& name) {
        return std::any_of(words.begin(), words.end(),
                           [&](std::string_view word) { return way.matches(name, word); });
      });
    };
    const matches found{find(wanted.x, way.x), find(wanted.y, way.y)};
    // One field with both words, as in "x and y", is a title.
    if (found.has_both() && (found.x != found.y || wanted.x || wanted.y)) return found;
  }
  return {};
}

std::string listed(const name_list& names) {
  constexpr std::size_t most = 20;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
    list += (i == 0 ? "" : ", ") + quoted_field(names[i]);
  }
  return list + (names.size() > most ? " and more" : "");
}

column_list numbers_in(const text_rows& row) {
  column_list found;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (parse_real(row[i])) found.push_back(i);
  }
  return found;
}

/// The rows before `line`, but for comments.
std::vector<text_rows> rows_above(text_rows rows, std::size_t line) {
  std::vector<text_rows> above;
  while (rows.next_data() && rows.line() < line) above.push_back(rows);
  return above;
}

/// The first row of data under `header`, past any count.
text_rows row_under(text_rows header, char separator) {
  if (header.next_data() && is_digits(header.text())) header.next_data();
  return header.split_at(separator);
}

point_layout layout_under(const text_rows& start, const text_rows& header, char separator,
                          const point_columns& wanted) {
  const name_list names = names_in(header, separator);
  const matches found = match_names(names, wanted);
  if (found.x.size() > 1 || found.y.size() > 1) {
    const column_list& rivals = found.x.size() > 1 ? found.x : found.y;
    header.refuse(std::string(found.x.size() > 1 ? "x" : "y") + " could be column " +
                  std::to_string(rivals[0] + 1) + ", " + quoted_field(names[rivals[0]]) +
                  ", or column " + std::to_string(rivals[1] + 1) + ", " +
                  quoted_field(names[rivals[1]]) + ". Give names or numbers to --x and --y.");
  }
  point_layout layout{
      header, separator, found.x[0], found.y[0], names, true, rows_above(start, header.line())};
  if (text_rows count = header; count.next_data() && is_digits(count.text())) {
    layout.rows = count;
    layout.above.push_back(count);
  }
  return layout;
}

enum class header_fit : std::uint8_t { none, over_bad_data, over_points };

header_fit fit_of(const text_rows& header, char separator, const point_columns& wanted) {
  const name_list names = names_in(header, separator);
  const matches found = match_names(names, wanted);
  if (!found.has_both() || parse_real(names[found.x[0]]) || parse_real(names[found.y[0]])) {
    return header_fit::none;
  }
  const text_rows data = row_under(header, separator);
  // Blanks part the words of a title too, and a comment may say anything.
  const bool is_loose = separator == ' ' || header.is_comment();
  if (is_loose && data.size() != names.size()) return header_fit::none;
  if (parse_real(data[found.x[0]]) && parse_real(data[found.y[0]])) return header_fit::over_points;
  return header.is_comment() ? header_fit::none : header_fit::over_bad_data;
}

/// By a header that names both columns.
std::optional<point_layout> find_by_names(const text_rows& start, const point_columns& wanted) {
  std::optional<std::pair<text_rows, char>> over_bad_data;
  text_rows rows = start;
  for (std::size_t seen = 0; seen <= most_rows_above && rows.next();) {
    seen += rows.is_comment() ? 0 : 1;
    for (const char separator : separators) {
      const text_rows header = rows.split_at(separator);
      const header_fit fit = fit_of(header, separator, wanted);
      if (fit == header_fit::over_points) return layout_under(start, header, separator, wanted);
      if (fit == header_fit::over_bad_data) over_bad_data = {header, separator};
    }
    // Below the data's first row, a header can only be that of a second table.
    if (over_bad_data && numbers_in(rows.split_at(over_bad_data->second)).size() >= 2) break;
  }
  if (!over_bad_data) return std::nullopt;
  return layout_under(start, over_bad_data->first, over_bad_data->second, wanted);
}

/// The separator that leaves two numbers in `row`. Counts above wider data are no row of data.
std::optional<char> separator_of_data(const text_rows& row) {
  for (const char separator : separators) {
    const text_rows split = row.split_at(separator);
    if (numbers_in(split).size() < 2) continue;
    text_rows below = row;
    if (below.next_data() && numbers_in(below.split_at(separator)).size() < 2 &&
        std::any_of(separators.begin(), separators.end(),
                    [&](char other) { return numbers_in(below.split_at(other)).size() >= 2; })) {
      continue;
    }
    return separator;
  }
  return std::nullopt;
}

/// The columns that hold a number in any of the first rows from `rows` on.
column_list columns_of_numbers(text_rows rows, char separator) {
  column_list found;
  for (std::size_t seen = 0; seen < most_rows_above && rows.next_data(); ++seen) {
    const column_list more = numbers_in(rows.split_at(separator));
    found.insert(found.end(), more.begin(), more.end());
  }
  std::sort(found.begin(), found.end());
  return {found.begin(), std::unique(found.begin(), found.end())};
}

/// `rows` is just above `first`, which holds numbers.
point_layout find_by_numbers(const text_rows& start, const text_rows& rows, const text_rows& first,
                             char separator, const point_columns& wanted) {
  point_layout layout{rows, separator, 0, 0, {}, false, rows_above(start, first.line())};
  std::size_t line = first.line();
  if (!layout.above.empty()) {
    const text_rows header = layout.above.back().split_at(separator);
    layout.has_header = header.size() >= first.size() && numbers_in(header).empty() &&
                        (separator != ' ' || header.size() == first.size());
    if (layout.has_header) {
      layout.names = names_in(header, separator);
      line = header.line();
    }
  }
  for (std::size_t i = layout.names.size(); i < first.size(); ++i) {
    layout.names.push_back("column " + std::to_string(i + 1));
  }

  const std::string choices =
      " Give --x and --y a name or a number from 1: the columns are " + listed(layout.names) + ".";
  for (const std::optional<std::string>& given : {wanted.x, wanted.y}) {
    if (given && columns_called(layout.names, *given).empty()) {
      rows.refuse_at(line, "there is no column " + quoted_field(*given) + "." + choices);
    }
  }
  const column_list numbers = columns_of_numbers(rows, separator);
  matches found = match_names(layout.names, wanted);
  if (!wanted.x && !wanted.y && numbers.size() == 2) found = {{numbers[0]}, {numbers[1]}};
  if (found.x.size() != 1 || found.y.size() != 1) {
    rows.refuse_at(line, "it is not plain which two columns are x and y." + choices);
  }
  layout.x = found.x[0];
  layout.y = found.y[0];
  layout.names.resize(std::max({layout.names.size(), layout.x + 1, layout.y + 1}));
  return layout;
}

}  // namespace

point_layout find_point_layout(const text_rows& start, const point_columns& wanted) {
  if (std::optional<point_layout> layout = find_by_names(start, wanted)) return *layout;
  text_rows rows = start;
  for (std::size_t seen = 0; seen <= most_rows_above; ++seen) {
    const text_rows before = rows;
    if (!rows.next_data()) break;
    if (const std::optional<char> separator = separator_of_data(rows)) {
      return find_by_numbers(start, before, rows.split_at(*separator), *separator, wanted);
    }
  }
  start.refuse("no points were found. Give two numbers a line, under a header such as 'x,y'.");
}

}  // namespace support
