// Text files as rows of fields, however an editor or a spreadsheet saved them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/text/fields.hpp"

namespace support {

/// Fifteen times the columns of a spreadsheet. A row's fields are held, so this bounds its memory.
constexpr std::size_t max_row_fields = 250000;

/// Walks the lines that hold any field. A line may end in LF, CRLF or CR.
///
/// Until `fix_separator`, whatever ends a line's first field separates all of its fields: a comma,
/// a semicolon, a bar, or blanks. So in "1;2;0,5" the comma is a decimal comma.
/// Quotes and padding are removed. An empty field keeps its place, unless it ends the line.
class text_rows {
 public:
  /// `name` is for messages. `text` must outlive this.
  text_rows(std::string name, std::string_view text) : name_(std::move(name)), rest_(text) {}

  /// Moves to the next row. False at the end of the text.
  bool next();

  /// The same, but past comments: lines that start with `#`, `%` or `//`.
  bool next_data();

  /// From the next row on, `separator` alone parts fields, and a quoted field may hold line ends.
  /// A space stands for any run of blanks.
  void fix_separator(char separator) { separator_ = separator; }

  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::size_t size() const { return fields_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    return index < fields_.size() ? fields_[index] : std::string_view();
  }
  [[nodiscard]] bool is_comment() const;

  /// About how many rows follow, from the text itself, for reserving memory.
  [[nodiscard]] std::size_t rows_left() const;

  /// The whole row, without padding.
  [[nodiscard]] std::string_view text() const;

  [[nodiscard]] const std::string& name() const { return name_; }

  /// The text from this row's start on.
  [[nodiscard]] std::string_view rest() const { return rest_; }

  [[nodiscard]] text_rows split_at(char separator) const;

  /// This row, split where `other`'s separator stands, even if that is a tab. For a header, whose
  /// names may hold blanks, and for finding empty cells.
  [[nodiscard]] text_rows split_like(const text_rows& other) const;

  /// Field `index` as a whole number. `what` names it in the error.
  [[nodiscard]] std::uint64_t count_at(std::size_t index, const char* what) const;

  /// Throws bad_input with the file's name, the line and `cause`.
  [[noreturn]] void refuse(const std::string& cause) const { refuse_at(line_, cause); }
  [[noreturn]] void refuse_at(std::size_t line, const std::string& cause) const;

 private:
  void add_field(std::string_view field);
  void split(char separator);

  /// A quicker `split` for most rows of a large file: bare words, with the same one character
  /// between each two. False for any other row.
  bool split_plain();

  /// Where the quoted text that starts at `open` ends.
  std::size_t skip_quoted(std::size_t open, char separator);

  std::string name_;
  std::string_view rest_;   // From this row's start.
  std::size_t length_ = 0;  // Of this row.
  std::size_t line_ = 0;
  std::size_t lines_held_ = 1;
  std::optional<char> separator_;
  std::vector<std::string_view> fields_;
};

}  // namespace support
