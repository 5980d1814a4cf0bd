#pragma once

#include <cuda_runtime_api.h>

#include <cdp/error.hpp>
#include <optional>
#include <string>

namespace cdp {

namespace detail {

constexpr const char* no_gpu_remedy =
    "It needs an NVIDIA GPU and its driver: see cdp::why_no_gpu().";

CDP_DETAIL_COLD inline std::string no_such_gpu_text(int device, int count) {
  return "There is no GPU " + std::to_string(device) + ": CUDA sees " + std::to_string(count) +
         ", numbered from 0.";
}

}  // namespace detail

/// Why GPU number `device` cannot be used, as a sentence, or nothing if it can.
/// Creates no context and throws no cdp::error.
inline std::optional<std::string> why_no_gpu(int device = 0) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) {
    cudaGetLastError();
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
      return "No NVIDIA driver is installed.";
    }
    return "CUDA found no usable GPU: " + detail::status_text(status) + ".";
  }
  if (device < 0 || device >= count) return detail::no_such_gpu_text(device, count);
  return std::nullopt;
}

/// The GPU's product name. Throws cdp::error.
inline std::string device_name(int device = 0) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device));
  return properties.name;
}

}  // namespace cdp
