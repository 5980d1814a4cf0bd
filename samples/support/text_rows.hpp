// Text files as rows of fields, however an editor or a spreadsheet saved them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace support {

/// The file's text, without a byte-order mark, and narrowed if it was UTF-16. Throws bad_input if
/// it cannot be read or is not text.
std::string read_text(const std::string& path);

/// A whole number of at least 0. A plus sign and a fraction of zeros ("7.0", "7,0") are allowed.
std::optional<std::uint64_t> parse_count(std::string_view field);

/// Any real number, with a decimal point or comma.
std::optional<double> parse_real(std::string_view field);

/// The field in quotes, shortened and with control characters masked, for a message.
std::string quoted_field(std::string_view field);

bool equals_ignoring_case(std::string_view a, std::string_view b);

/// Walks the lines that hold any field. A line may end in LF, CRLF or CR.
///
/// Whatever ends a line's first field separates all of its fields: a comma, a semicolon, a bar, or
/// blanks. So in "1;2;0,5" the comma is a decimal comma.
/// Quotes and padding are removed. An empty field keeps its place, unless it ends the line.
class text_rows {
 public:
  /// `name` is for messages. `text` must outlive this.
  text_rows(std::string name, std::string_view text) : name_(std::move(name)), rest_(text) {}

  /// Moves to the next row. False at the end of the text.
  bool next();

  /// The same, but past comments: lines that start with `#`, `%` or `//`.
  bool next_data();

  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::size_t size() const { return fields_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    return index < fields_.size() ? fields_[index] : std::string_view();
  }
  [[nodiscard]] bool is_comment() const;

  /// This row, split where `other`'s separator stands, even if that is a tab. For a header, whose
  /// names may hold blanks, and for finding empty cells.
  [[nodiscard]] text_rows split_like(const text_rows& other) const;

  /// Field `index` as a whole number. `what` names it in the error.
  [[nodiscard]] std::uint64_t count_at(std::size_t index, const char* what) const;

  /// Throws bad_input with the file's name, the line and `cause`.
  [[noreturn]] void refuse(const std::string& cause) const { refuse_at(line_, cause); }
  [[noreturn]] void refuse_at(std::size_t line, const std::string& cause) const;

 private:
  void split(char separator);

  std::string name_;
  std::string_view rest_;
  std::string_view text_;  // Of this row.
  std::size_t line_ = 0;
  std::vector<std::string_view> fields_;
};

}  // namespace support
