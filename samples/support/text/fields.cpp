#include "support/text/fields.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace support {
namespace {

std::string_view without_plus(std::string_view field) {
  return field.substr(starts_with(field, "+") && !starts_with(field, "+-") ? 1 : 0);
}

/// For a number as C writes it.
std::optional<double> parse_plain_real(std::string_view field) {
  double value = 0;
  const auto [stop, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  if (error == std::errc::invalid_argument || stop != field.data() + field.size()) {
    return std::nullopt;
  }
  if (error == std::errc()) return value;
  value = std::strtod(std::string(field).c_str(), nullptr);
  return value != 0 ? value : std::copysign(std::numeric_limits<double>::denorm_min(), value);
}

}  // namespace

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
  field = without_plus(field);
  if (const auto value = parse_plain_real(field)) return value;
  // A comma at the end is a separator that was left on.
  if (field.empty() || field.back() == ',') return std::nullopt;

  constexpr std::string_view typeset_minus = "\xe2\x88\x92";
  std::string text(field);
  if (starts_with(field, typeset_minus)) text.replace(0, typeset_minus.size(), "-");
  for (char& letter : text) {
    if (letter == ',') letter = '.';
    if (letter == 'D' || letter == 'd') letter = 'e';  // Fortran's.
  }
  return parse_plain_real(text);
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

}  // namespace support
