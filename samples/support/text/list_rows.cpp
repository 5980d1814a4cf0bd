#include "support/text/list_rows.hpp"

#include <algorithm>

namespace support {
namespace {

bool parts_fields(char letter) {
  return letter == ' ' || letter == '\t' || letter == ',' || letter == ';' || letter == '|' ||
         letter == '"' || letter == '\'';
}

}  // namespace

bool list_rows::skip_to_field() {
  while (!row_.empty() && parts_fields(row_.front())) row_.remove_prefix(1);
  return starts_with(row_, "%") || starts_with(row_, "#") || starts_with(row_, "//");
}

bool list_rows::next() {
  while (!below_.empty()) {
    const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
    row_ = below_.substr(0, std::find_if(below_.begin(), below_.end(), ends_line) - below_.begin());
    below_.remove_prefix(row_.size());
    below_.remove_prefix(starts_with(below_, "\r\n") ? 2 : std::min<std::size_t>(below_.size(), 1));
    ++line_;
    if (!skip_to_field()) return true;
  }
  return false;
}

std::string_view list_rows::take_field() {
  if (skip_to_field()) return {};
  const std::string_view field =
      row_.substr(0, std::find_if(row_.begin(), row_.end(), parts_fields) - row_.begin());
  row_.remove_prefix(field.size());
  return field;
}

}  // namespace support
