#include "support/text/text_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "support/text/bad_input.hpp"
#include "support/text/fields.hpp"

namespace support {
namespace {

std::string read_bytes(const std::string& path) {
  std::string bytes;
  std::error_code has_no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, has_no_size);
  if (!has_no_size) bytes.reserve(size);

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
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

}  // namespace support
