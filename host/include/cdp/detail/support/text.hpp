// Pieces of error messages.
#pragma once

#include <cuda_runtime_api.h>

#include <cdp/detail/support/cold.hpp>
#include <cdp/source_location.hpp>
#include <cstddef>
#include <string>

namespace cdp::detail {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t gibibyte = std::size_t{1} << 30;

inline const char* file_name(const char* path) {
  const char* name = path;
  for (const char* letter = path; *letter != '\0'; ++letter) {
    if (*letter == '/' || *letter == '\\') name = letter + 1;
  }
  return name;
}

CDP_DETAIL_COLD inline std::string place_text(source_location where) {
  return file_name(where.file) + (":" + std::to_string(where.line));
}

CDP_DETAIL_COLD inline std::string size_text(std::size_t bytes) {
  return bytes != 0 && bytes % mebibyte == 0 ? std::to_string(bytes / mebibyte) + " MiB"
                                             : std::to_string(bytes) + " bytes";
}

/// No memory holds this many bytes or items, so it is most likely a negative number.
constexpr unsigned long long absurd_size = 1ULL << 46;

/// What `size` was before it became unsigned, in 64 bits or 32, if that was likely negative. Else
/// 0.
inline long long as_negative(unsigned long long size) {
  constexpr long long range = 1LL << 32;
  const auto value = static_cast<long long>(size);
  if (value < 0) return value;
  return value < range && value >= range - range / 64 ? value - range : 0;
}

/// The remedy for a size that nothing could hold, after a space.
CDP_DETAIL_COLD inline std::string huge_size_text(unsigned long long size) {
  const long long negative = as_negative(size);
  return " Check the size: a negative one converts to a huge one" +
         (negative == 0 ? "." : ", and " + std::to_string(negative) + " to this.");
}

/// `remedy` for a size that is too large, unless that size seems to have been negative.
CDP_DETAIL_COLD inline std::string unless_negative(unsigned long long size, const char* remedy) {
  return size < absurd_size && as_negative(size) == 0 ? remedy : huge_size_text(size);
}

/// 12040 is 12.4.
CDP_DETAIL_COLD inline std::string version_text(int cuda) {
  return std::to_string(cuda / 1000) + "." + std::to_string(cuda % 1000 / 10);
}

CDP_DETAIL_COLD inline std::string status_text(cudaError_t status) {
  return std::string(cudaGetErrorName(status)) + " (" + cudaGetErrorString(status) + ")";
}

}  // namespace cdp::detail
