#include "support/text/text_rows.hpp"

#include <algorithm>
#include <array>

#include "support/text/bad_input.hpp"

namespace support {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
bool ends_line(char letter) { return letter == '\n' || letter == '\r'; }

bool separates(char letter, char separator) {
  return separator == ' ' ? is_blank(letter) : letter == separator;
}

std::string_view trimmed(std::string_view field) {
  while (!field.empty() && is_blank(field.front())) field.remove_prefix(1);
  while (!field.empty() && is_blank(field.back())) field.remove_suffix(1);
  return field;
}

/// What ends the first field of `text`; a space stands for any run of blanks.
char separator_of(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  bool quoted = false;
  bool after_blank = false;
  for (const char letter : text) {
    if (!quoted && (letter == ',' || letter == ';' || letter == '|')) return letter;
    if (ends_line(letter) || (after_blank && !is_blank(letter))) break;
    if (letter == '"') quoted = !quoted;
    after_blank = !quoted && is_blank(letter);
  }
  return ' ';
}

std::string_view unquoted(std::string_view field) {
  field = trimmed(field);
  const bool quoted = field.size() >= 2 && field.front() == field.back() &&
                      (field.front() == '"' || field.front() == '\'');
  return quoted ? trimmed(field.substr(1, field.size() - 2)) : field;
}

bool has_comment_mark(std::string_view field) {
  if (field.empty() || field[0] != '#') return starts_with(field, "%") || starts_with(field, "//");
  constexpr std::array spreadsheet_errors{"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                          "#NUM!",   "#REF!", "#VALUE!"};
  return std::find(spreadsheet_errors.begin(), spreadsheet_errors.end(), field) ==
         spreadsheet_errors.end();
}

std::size_t count_line_ends(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (ends_line(text[i]) && !starts_with(text.substr(i), "\r\n")) ++count;
  }
  return count;
}

}  // namespace

text_rows text_rows::split_at(char separator) const {
  text_rows copy = *this;
  copy.split(separator);
  return copy;
}

text_rows text_rows::split_like(const text_rows& other) const {
  const char separator = separator_of(other.text());
  const auto has_tab = [](const text_rows& row) {
    return row.text().find('\t') != std::string_view::npos;
  };
  return split_at(separator == ' ' && has_tab(other) && has_tab(*this) ? '\t' : separator);
}

std::string_view text_rows::text() const { return trimmed(rest_.substr(0, length_)); }

std::size_t text_rows::rows_left() const {
  constexpr std::size_t least_row_bytes = 4;
  return std::min<std::size_t>(std::count(rest_.begin(), rest_.end(), '\n') + 1,
                               rest_.size() / least_row_bytes);
}

std::size_t text_rows::skip_quoted(std::size_t open, char separator) {
  const bool may_span_lines = separator_ && (fields_.empty() || !is_comment());
  std::size_t at = open + 1;
  while (at < rest_.size() && (may_span_lines || !ends_line(rest_[at]))) {
    if (rest_[at++] != '"') continue;
    if (starts_with(rest_.substr(at), "\"")) {
      ++at;
      continue;
    }
    const std::size_t lines = count_line_ends(rest_.substr(open, at - open));
    // Two stray quotes must not swallow the rows between them.
    if (lines != 0 && at < rest_.size() && !ends_line(rest_[at]) &&
        !separates(rest_[at], separator)) {
      break;
    }
    lines_held_ += lines;
    return at;
  }
  if (may_span_lines) refuse("a quote opens here and is not closed. Close it, or remove it.");
  return at;
}

void text_rows::add_field(std::string_view field) {
  if (fields_.size() == max_row_fields) {
    refuse("this line has more than " + std::to_string(max_row_fields) +
           " fields, which is the limit. Give each edge or point a line of its own.");
  }
  fields_.push_back(field);
}

void text_rows::split(char separator) {
  const std::string_view text = rest_;
  const auto ends_row = [&](std::size_t at) { return at == text.size() || ends_line(text[at]); };
  fields_.clear();
  lines_held_ = 1;
  std::size_t at = 0;
  for (;; ++at) {
    while (at < text.size() && (text[at] == ' ' || (text[at] == '\t' && separator != '\t'))) ++at;
    const std::size_t begin = at;
    if (at < text.size() && text[at] == '"') at = skip_quoted(at, separator);
    while (!ends_row(at) && !separates(text[at], separator)) ++at;
    add_field(unquoted({text.data() + begin, at - begin}));
    if (ends_row(at)) break;
  }
  length_ = at;
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
}

bool text_rows::split_plain() {
  const auto is_bare = [](char letter) { return letter > ',' && letter != ';' && letter != '|'; };
  const char* const begin = rest_.data();
  const char* const end = begin + rest_.size();
  char separator = separator_.value_or('\0');
  for (const char* field = begin;;) {
    const char* at = field;
    while (at != end && is_bare(*at)) ++at;
    if (at == field || fields_.size() == max_row_fields) return false;
    fields_.emplace_back(field, at - field);
    if (at == end || ends_line(*at)) {
      length_ = at - begin;
      lines_held_ = 1;
      return true;
    }
    if (separator == '\0' && (is_blank(*at) || *at == ',' || *at == ';')) separator = *at;
    if (*at != separator || separator == '\0') return false;
    field = at + 1;
  }
}

bool text_rows::next() {
  fields_.clear();
  while (fields_.empty()) {
    if (line_ != 0) {
      const std::size_t line_end = starts_with(rest_.substr(length_), "\r\n") ? 2 : 1;
      rest_.remove_prefix(std::min(rest_.size(), length_ + line_end));
      length_ = 0;
    }
    if (rest_.empty()) return false;
    line_ += lines_held_;
    if (!split_plain()) split(separator_ ? *separator_ : separator_of(rest_));
  }
  return true;
}

bool text_rows::next_data() {
  while (next()) {
    if (!is_comment()) return true;
  }
  return false;
}

bool text_rows::is_comment() const { return has_comment_mark((*this)[0]); }

std::uint64_t text_rows::count_at(std::size_t index, const char* what) const {
  const std::string_view field = (*this)[index];
  // Plain digits, too few to overflow, are several times quicker this way.
  std::uint64_t plain = 0;
  bool is_plain = !field.empty() && field.size() < 20;
  for (const char letter : field) {
    is_plain &= letter >= '0' && letter <= '9';
    plain = plain * 10 + (letter - '0');
  }
  if (is_plain) return plain;
  if (const auto value = parse_count(field)) return *value;
  if (field.empty()) refuse(std::string(what) + " is missing. Complete the line, or remove it.");
  refuse(std::string(what) + " is " + quoted_field(field) +
         ". Write a whole number from 0 to 2^64 - 1, in plain digits.");
}

void text_rows::refuse_at(std::size_t line, const std::string& cause) const {
  throw bad_line(name_, line, cause);
}

}  // namespace support
