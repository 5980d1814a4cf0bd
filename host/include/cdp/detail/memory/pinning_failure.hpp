// Why CUDA refused to pin a segment, and what may still be tried.
#pragma once

#include <cdp/detail/support/host_system.hpp>
#include <cdp/error.hpp>

namespace cdp::detail {

enum class pinning_cause : std::uint8_t {
  host_limit,
  shared_file,
  unsupported,
  unsupported_read_only,
  // Those from here on would break a pageable copy too.
  not_readable,
  already_known,
  other,
};

struct pinning_failure {
  cudaError_t status;
  std::size_t offset;
  std::size_t bytes;
  mapping_facts rest;  // Of the region, from `offset` on.
  pinning_cause cause;

  [[nodiscard]] bool may_fit_smaller() const { return cause <= pinning_cause::shared_file; }
  [[nodiscard]] bool may_stay_pageable() const { return cause < pinning_cause::not_readable; }
};

/// CUDA gives one status, "invalid argument", for most of these.
CDP_DETAIL_COLD inline pinning_cause find_cause(cudaError_t status, const void* segment,
                                                const mapping_facts& rest, std::size_t rest_bytes,
                                                bool read_only) {
  if (status == cudaErrorHostMemoryAlreadyRegistered) return pinning_cause::already_known;
  if (!is_refusal_to_pin(status) && status != cudaErrorNotSupported) return pinning_cause::other;
  cudaPointerAttributes place{};
  if (cudaPointerGetAttributes(&place, segment) != cudaSuccess) {
    cudaGetLastError();
  } else if (place.type != cudaMemoryTypeUnregistered) {
    return pinning_cause::already_known;
  }
  if (rest.is_known && rest.readable_bytes < rest_bytes) return pinning_cause::not_readable;
  if (status == cudaErrorNotSupported) {
    return read_only ? pinning_cause::unsupported_read_only : pinning_cause::unsupported;
  }
  return rest.has_shared_part && !read_only ? pinning_cause::shared_file
                                            : pinning_cause::host_limit;
}

CDP_DETAIL_COLD inline std::string cause_text(const pinning_failure& failure) {
  switch (failure.cause) {
    case pinning_cause::host_limit: return pinning_limit_text();
    case pinning_cause::shared_file:
      return "It is most likely a shared, writable mapping of a file, which Linux does not let a "
             "device write. Give a const pointer to pin it for reading, or map it privately.";
    case pinning_cause::unsupported:
      return "This system cannot pin memory that is already allocated. Use a cdp::pinned_buffer.";
    case pinning_cause::unsupported_read_only:
      return "The memory is read-only, and this GPU cannot pin that. Map it privately, and "
             "writable.";
    case pinning_cause::not_readable:
      return "From offset " + std::to_string(failure.offset + failure.rest.readable_bytes) +
             " on it is not readable host memory. Check the pointer, and that the size is in "
             "bytes.";
    case pinning_cause::already_known:
      return "Part of it is pinned already, or is CUDA's own memory. Pin host memory only once.";
    case pinning_cause::other: break;
  }
  return "It needs a working NVIDIA GPU: run cdp-doctor.";
}

CDP_DETAIL_COLD inline std::string pinning_action(const pinning_failure& failure,
                                                  std::size_t total_bytes) {
  return "pinning " + size_text(failure.bytes) + " from offset " + std::to_string(failure.offset) +
         ", of " + size_text(total_bytes) + " in all,";
}

}  // namespace cdp::detail
