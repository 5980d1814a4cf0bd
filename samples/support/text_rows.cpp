#include "support/text_rows.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <memory>

#include "support/bad_input.hpp"

namespace support {
namespace {

bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

std::string read_bytes(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw bad_input("cannot read " + path + ": " + std::strerror(errno) + ".");
  }
  return bytes;
}

/// Numbers and separators are all ASCII, so any other character can become a question mark.
std::string narrow_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const char high = bytes[i + (big_endian ? 0 : 1)];
    const char low = bytes[i + (big_endian ? 1 : 0)];
    text += high == 0 && static_cast<unsigned char>(low) < 0x80 ? low : '?';
  }
  return text;
}

std::string_view trimmed(std::string_view field) {
  while (!field.empty() && is_blank(field.front())) field.remove_prefix(1);
  while (!field.empty() && is_blank(field.back())) field.remove_suffix(1);
  return field;
}

/// What ends the first field of `line`; a space stands for any run of blanks.
char separator_of(std::string_view line) {
  line = trimmed(line);
  bool quoted = false;
  bool after_blank = false;
  for (const char letter : line) {
    if (!quoted && (letter == ',' || letter == ';' || letter == '|')) return letter;
    if (after_blank && !is_blank(letter)) break;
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

std::string_view without_plus(std::string_view field) {
  return field.substr(starts_with(field, "+") ? 1 : 0);
}

}  // namespace

std::string read_text(const std::string& path) {
  std::string text = read_bytes(path);
  if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff")) {
    text = narrow_utf16(text, text[0] == '\xfe');
  } else if (starts_with(text, "\xef\xbb\xbf")) {
    text.erase(0, 3);
  }
  if (!text.empty() && text.back() == '\x1a') text.pop_back();  // DOS's end-of-file mark.
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
    const auto line =
        std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(zero), '\n') + 1;
    throw bad_input(
        path + ", line " + std::to_string(line) +
        ": this is not a text file. Unpack it if it is compressed, or save it as UTF-8 text.");
  }
  return text;
}

std::optional<std::uint64_t> parse_count(std::string_view field) {
  field = without_plus(field);
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  if (error != std::errc()) return std::nullopt;
  const std::string_view rest = field.substr(stop - field.data());
  if (rest.empty()) return value;
  // Not three zeros, which may be a thousand.
  const bool zero_fraction = (rest[0] == '.' || rest[0] == ',') && rest.size() != 4 &&
                             rest.find_first_not_of('0', 1) == std::string_view::npos;
  return zero_fraction ? std::optional(value) : std::nullopt;
}

std::optional<double> parse_real(std::string_view field) {
  std::string text(without_plus(field));
  std::replace(text.begin(), text.end(), ',', '.');
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter == 'D' || letter == 'd'; },
      'e');          // Fortran's.
  double value = 1;  // Kept if the number is beyond a double's range, and so not zero.
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument || stop != text.data() + text.size()) {
    return std::nullopt;
  }
  return value;
}

std::string quoted_field(std::string_view field) {
  constexpr std::size_t most = 40;
  std::string text(field.substr(0, most));
  std::replace_if(
      text.begin(), text.end(), [](unsigned char letter) { return std::iscntrl(letter) != 0; },
      '?');
  return "'" + text + (field.size() > most ? "...'" : "'");
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  });
}

text_rows text_rows::split_like(const text_rows& other) const {
  const char separator = separator_of(other.text_);
  const auto has_tab = [](const text_rows& row) {
    return trimmed(row.text_).find('\t') != std::string_view::npos;
  };
  text_rows copy = *this;
  copy.split(separator == ' ' && has_tab(other) && has_tab(*this) ? '\t' : separator);
  return copy;
}

void text_rows::split(char separator) {
  const std::string_view line = text_;
  fields_.clear();
  bool quoted = false;
  std::size_t begin = 0;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size()) {
      if (line[i] == '"') quoted = !quoted;
      if (quoted || (separator == ' ' ? !is_blank(line[i]) : line[i] != separator)) continue;
    }
    if (i > begin || separator != ' ') fields_.push_back(unquoted(line.substr(begin, i - begin)));
    begin = i + 1;
  }
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
}

bool text_rows::next() {
  fields_.clear();
  while (fields_.empty() && !rest_.empty()) {
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r') ++end;
    text_ = rest_.substr(0, end);
    split(separator_of(text_));
    rest_.remove_prefix(
        std::min(rest_.size(), end + (starts_with(rest_.substr(end), "\r\n") ? 2 : 1)));
    ++line_;
  }
  return !fields_.empty();
}

bool text_rows::next_data() {
  while (next()) {
    if (!is_comment()) return true;
  }
  return false;
}

bool text_rows::is_comment() const {
  const std::string_view first = (*this)[0];
  return starts_with(first, "#") || starts_with(first, "%") || starts_with(first, "//");
}

std::uint64_t text_rows::count_at(std::size_t index, const char* what) const {
  const std::string_view field = (*this)[index];
  if (const auto value = parse_count(field)) return *value;
  if (field.empty()) refuse(std::string(what) + " is missing. Complete the line, or remove it.");
  refuse(std::string(what) + " is " + quoted_field(field) +
         ". Write a whole number from 0 to 2^64 - 1, in plain digits.");
}

void text_rows::refuse_at(std::size_t line, const std::string& cause) const {
  throw bad_input(name_ + ", line " + std::to_string(std::max<std::size_t>(line, 1)) + ": " +
                  cause);
}

}  // namespace support
