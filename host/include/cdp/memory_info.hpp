#pragma once

#include <cdp/detail/cuda/driver.hpp>
#include <cdp/devices.hpp>

namespace cdp {

/// What `memory_info` returns. Later releases may add members.
struct memory_status {
  std::size_t free_bytes = 0;   ///< What no process has taken.
  std::size_t total_bytes = 0;  ///< Without what the driver keeps for itself.

  /// True if this process has no context on the GPU. Starting one will take some of `free_bytes`.
  bool from_nvml = false;
};

/// The memory of GPU number `device`, from this process's live context on it, or with none from
/// NVML. Only without NVML does it start the primary context, once, and that then stays.
/// It leaves the caller's current device and context as they were. Throws cdp::error.
CDP_DETAIL_COLD inline memory_status memory_info(
    int device, source_location where = source_location::current()) {
  constexpr const char* call = "memory_info";
  int count = 0;
  detail::require(cudaGetDeviceCount(&count), call, where, detail::no_gpu_remedy);
  if (device < 0 || device >= count) {
    detail::throw_bad_argument(call, where, "failed. " + detail::no_such_gpu_text(device, count));
  }

  const detail::driver_device gpu(device, call, where);
  memory_status status;
  detail::nvml_memory reported;
  if (gpu.has_primary_context()) {
    gpu.ask_primary_context(status.free_bytes, status.total_bytes, false);
  } else if (gpu.has_current_context()) {
    gpu.ask_current_context(status.free_bytes, status.total_bytes);
  } else if (gpu.ask_nvml(reported)) {
    // CUDA's total leaves out what the driver keeps for itself.
    status = {reported.free, reported.total - reported.reserved, true};
  } else {
    gpu.ask_primary_context(status.free_bytes, status.total_bytes, true);
  }
  return status;
}

}  // namespace cdp
