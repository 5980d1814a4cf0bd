// Text files as lists of numbers, one for each line, as adjacency formats have them.
#pragma once

#include <string_view>

#include "support/text/text_rows.hpp"

namespace support {

/// Unlike text_rows, it stops at empty lines too, and holds no fields, so a line may be of any
/// length. Any run of blanks, commas, semicolons, bars and quotes parts two fields.
class list_rows {
 public:
  /// The first `next` moves to the row that `from` is at, or to the first if it is at none.
  explicit list_rows(const text_rows& from)
      : below_(from.rest()), line_(from.line() == 0 ? 0 : from.line() - 1) {}

  /// Moves to the next line that is no comment. False at the end of the text.
  bool next();

  /// The line's next field. Empty at the line's end, or where a comment starts.
  std::string_view take_field();

  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  /// Moves to the next field, and says whether a comment starts there.
  bool skip_to_field();

  std::string_view row_;  // What is left of this line.
  std::string_view below_;
  std::size_t line_;
};

}  // namespace support
