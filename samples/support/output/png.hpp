#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace support {

struct colour {
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;
};

constexpr std::uint64_t max_png_side = 65535;
constexpr std::uint64_t max_png_pixels = 1U << 29;

/// The bytes of a PNG file. `pixels` is by rows, from the top.
std::string encode_png(const std::vector<colour>& pixels, int width, int height);

}  // namespace support
