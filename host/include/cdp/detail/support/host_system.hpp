// What the operating system can tell of a failure to pin. Elsewhere than on Linux, nothing.
#pragma once

#include <cuda_runtime_api.h>

#include <cdp/detail/support/cold.hpp>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#if defined(__linux__)
#include <sys/utsname.h>
#endif

namespace cdp::detail {

/// As `uname -r` prints it, or empty.
CDP_DETAIL_COLD inline std::string linux_release() {
#if defined(__linux__)
  utsname system{};
  if (uname(&system) == 0) return system.release;
#endif
  return "";
}

/// That kernel refuses to pin over 2 GiB in one call, and the failed call leaks the pages.
inline bool is_linux_6_11(const std::string& release) {
  return release.compare(0, 4, "6.11") == 0 && (release[4] < '0' || release[4] > '9');
}

/// The statuses that CUDA gives when the operating system will not lock the pages.
inline bool is_refusal_to_pin(cudaError_t status) {
  return status == cudaErrorInvalidValue || status == cudaErrorMemoryAllocation ||
         status == cudaErrorOperatingSystem;
}

CDP_DETAIL_COLD inline std::string pinning_limit_text() {
  const std::string release = linux_release();
  if (!is_linux_6_11(release)) {
    return "The host has most likely reached its limit on pinned memory, which counts every "
           "process: near half of its RAM on Windows and WSL, and what RAM is free on Linux. Pin "
           "less at a time, or free host memory.";
  }
  return "This is Linux " + release +
         ". Linux 6.11 cannot pin over 2 GiB in one call, and each such call, by any program, "
         "leaks its pages until a reboot, which may have used up the host's RAM. Reboot, or update "
         "the kernel.";
}

struct mapping_facts {
  bool is_known = false;
  bool is_writable = true;
  bool has_shared_part = false;    // Which is writable. Most of those are files.
  std::size_t readable_bytes = 0;  // From the range's start.
};

CDP_DETAIL_COLD inline mapping_facts inspect_mapping(const void* data, std::size_t bytes) {
  mapping_facts facts;
  std::FILE* maps = std::fopen("/proc/self/maps", "r");
  if (maps == nullptr) return facts;
  const auto first = reinterpret_cast<std::uintptr_t>(data);
  // Lines are sorted, and begin as in "7f00-7f10 rw-p". The rest of one may be of any length.
  char line[64] = {};
  while (facts.readable_bytes < bytes && std::fscanf(maps, " %63[^\n]%*[^\n]", line) == 1) {
    facts.is_known = true;
    char* rest = nullptr;
    const std::uintptr_t begin = std::strtoull(line, &rest, 16);
    const std::uintptr_t end = std::strtoull(rest + 1, &rest, 16);
    const std::uintptr_t next = first + facts.readable_bytes;
    if (end <= next) continue;
    if (begin > next || rest[1] != 'r') break;
    facts.is_writable = facts.is_writable && rest[2] == 'w';
    facts.has_shared_part = facts.has_shared_part || (rest[2] == 'w' && rest[4] == 's');
    facts.readable_bytes = end - first < bytes ? end - first : bytes;
  }
  std::fclose(maps);
  return facts;
}

}  // namespace cdp::detail
