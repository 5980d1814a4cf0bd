#include "support/text/text_file.hpp"

#include <rapidjson/encodedstream.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "support/text/bad_input.hpp"

namespace support {
namespace {

constexpr std::size_t read_ahead = 2 * sizeof(char32_t);  // By the decoder, past the end.

std::string read_bytes(const std::string& path) {
  std::string bytes;
  std::error_code has_no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, has_no_size);
  if (!has_no_size) bytes.reserve(size + read_ahead);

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

/// The units of UTF-8, 16 or 32, as bytes. Numbers and separators are all ASCII, so any larger unit
/// can become a question mark. It ends after the first zero.
std::string narrowed(std::string bytes) {
  const std::size_t size = bytes.size();
  bytes.append(read_ahead, ' ');
  rapidjson::MemoryStream stream(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> units(stream);
  char* end = bytes.data();
  for (unsigned unit = 1; unit != 0 && stream.Tell() <= size;) {
    unit = units.Take();
    const auto byte = static_cast<char>(unit);
    *end++ =
        static_cast<unsigned>(byte) == unit ? byte : '?';  // NOLINT(bugprone-signed-char-misuse)
  }
  bytes.resize(end - bytes.data());
  return bytes;
}

}  // namespace

std::string read_text(const std::string& path) {
  std::string text = narrowed(read_bytes(path));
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
