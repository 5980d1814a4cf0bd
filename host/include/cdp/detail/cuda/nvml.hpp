// A GPU's free memory from NVML, which needs no context.
#pragma once

#include <cdp/detail/support/cold.hpp>
#include <cdp/detail/support/shared_library.hpp>
#include <cstddef>
#include <string>

namespace cdp::detail {

using device_uuid = char[16];

/// NVML's `nvmlMemory_v2_t`.
struct nvml_memory {
  unsigned version = sizeof(nvml_memory) | 2U << 24;
  unsigned long long total = 0;
  unsigned long long reserved = 0;
  unsigned long long free = 0;
  unsigned long long used = 0;
};

CDP_DETAIL_COLD inline std::string uuid_text(const device_uuid& uuid) {
  std::string text;
  for (std::size_t i = 0; i < sizeof uuid; ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += "0123456789abcdef"[uuid[i] >> 4 & 15];
    text += "0123456789abcdef"[uuid[i] & 15];
  }
  return text;
}

/// False if NVML is missing, or cannot tell. By UUID, because NVML numbers GPUs in its own order,
/// and ignores CUDA_VISIBLE_DEVICES. NVML is started once, and left running.
CDP_DETAIL_COLD inline bool ask_nvml(const device_uuid& uuid, nvml_memory& memory) {
  constexpr int not_started = 1;
  const shared_library nvml("libnvidia-ml.so.1", "nvml.dll");
  for (const char* prefix : {"GPU-", "MIG-"}) {
    const std::string name = prefix + uuid_text(uuid);
    void* gpu = nullptr;
    const auto find = [&] { return nvml("nvmlDeviceGetHandleByUUID", name.c_str(), &gpu); };
    int status = find();
    if (status == not_started) {
      if (nvml("nvmlInit_v2") != 0) return false;
      status = find();
    }
    if (status == 0) return nvml("nvmlDeviceGetMemoryInfo_v2", gpu, &memory) == 0;
  }
  return false;
}

}  // namespace cdp::detail
