// The words and numbers in a file's fields, or on a command line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace support {

/// A whole number of at least 0. A plus sign and a fraction of zeros ("7.0", "7,0") are allowed.
std::optional<std::uint64_t> parse_count(std::string_view field);

/// Any real number, with a decimal point or comma. One beyond a double's range is infinite, or the
/// least that is not zero.
std::optional<double> parse_real(std::string_view field);

/// The field in quotes, shortened and with control characters masked, for a message.
std::string quoted_field(std::string_view field);

bool equals_ignoring_case(std::string_view a, std::string_view b);

inline bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

inline bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

}  // namespace support
