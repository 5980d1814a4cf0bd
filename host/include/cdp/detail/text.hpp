// Pieces of error messages.
#pragma once

#include <cuda_runtime_api.h>

#include <cdp/detail/cold.hpp>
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

/// 12040 is 12.4.
CDP_DETAIL_COLD inline std::string version_text(int cuda) {
  return std::to_string(cuda / 1000) + "." + std::to_string(cuda % 1000 / 10);
}

CDP_DETAIL_COLD inline std::string status_text(cudaError_t status) {
  return std::string(cudaGetErrorName(status)) + " (" + cudaGetErrorString(status) + ")";
}

}  // namespace cdp::detail
