#pragma once

#include <string>
#include <string_view>

namespace cdp::detail {

/// The bytes of the UTF-8 character that `text` starts with, or 0 if that is not valid.
inline std::size_t utf8_length(std::string_view text) {
  const auto byte = [text](std::size_t i) -> unsigned {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
  };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  unsigned code = lead & 0x7fU >> length;
  for (std::size_t i = 1; i < length; ++i) {
    if (byte(i) >> 6 != 2) return 0;
    code = code << 6 | (byte(i) & 0x3f);
  }
  constexpr unsigned least_code[] = {0x80, 0x800, 0x10000};
  const bool is_surrogate = code >> 11 == 0x1b;
  return code < least_code[length - 2] || code > 0x10ffff || is_surrogate ? 0 : length;
}

/// In quotes. A file's name need not be UTF-8, so a stray byte becomes U+FFFD.
inline std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const auto first = static_cast<unsigned char>(text[0]);
    if (length == 0) {
      quoted += "\\ufffd";
    } else if (first < 0x20 || first == '"' || first == '\\') {
      quoted += {'\\', 'u', '0', '0', "012345"[first / 16], "0123456789abcdef"[first % 16]};
    } else {
      quoted += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return quoted + '"';
}

}  // namespace cdp::detail
