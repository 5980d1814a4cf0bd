// Allocations, registrations and copies.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "state.hpp"

namespace model {
namespace {

cudaError_t allocate(void** start, std::size_t bytes, cudaMemoryType type, unsigned attached = 0) {
  return runtime_call(call_kind::works, [&] {
    const int device = current_device();
    if (bytes == 0 || (type == cudaMemoryTypeHost && bytes > traits().largest_registration)) {
      return cudaErrorInvalidValue;
    }
    if (bytes > total_bytes(device) - allocated_bytes(device)) return cudaErrorMemoryAllocation;
    *start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    allocation memory{type, bytes, device};
    memory.attachments.front().flags = attached;
    state().allocations.emplace(static_cast<const char*>(*start), memory);
    return cudaSuccess;
  });
}

cudaError_t release(void* start, bool is_host) {
  return runtime_call(call_kind::frees, [&] {
    const auto* found = find_allocation(start);
    if (found == nullptr || found->first != start || found->second.is_registered ||
        (found->second.type == cudaMemoryTypeHost) != is_host) {
      state().violations.emplace_back("memory was freed twice, or by the wrong call");
      return cudaErrorInvalidValue;
    }
    finish_device(found->second.device);
    munmap(start, found->second.bytes);
    state().allocations.erase(static_cast<const char*>(start));
    return cudaSuccess;
  });
}

enum class access : std::uint8_t { none, read, write };

/// By passing the byte through a pipe and back: the kernel refuses where a plain access would
/// crash.
access access_to(char* byte) {
  int ends[2] = {};
  if (pipe(ends) != 0) std::abort();
  const access found = write(ends[1], byte, 1) != 1  ? access::none
                       : read(ends[0], byte, 1) != 1 ? access::read
                                                     : access::write;
  close(ends[0]);
  close(ends[1]);
  return found;
}

std::size_t registered_bytes() {
  std::size_t bytes = 0;
  for (const auto& entry : state().allocations) {
    bytes += entry.second.is_registered ? entry.second.bytes : 0;
  }
  return bytes;
}

cudaError_t check_registration(char* start, std::size_t bytes, bool is_read_only) {
  const machine_traits& host = traits();
  if (!host.can_register || (is_read_only && !host.can_register_read_only)) {
    return cudaErrorNotSupported;
  }
  if (bytes == 0 || bytes > host.largest_registration) return cudaErrorInvalidValue;
  for (const auto& [other, memory] : state().allocations) {
    if (other < start + bytes && start < other + memory.bytes) {
      return memory.is_registered ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue;
    }
  }
  if (std::min(access_to(start), access_to(start + bytes - 1)) <
          (is_read_only ? access::read : access::write) ||
      (!is_read_only && !host.can_register_shared_writable)) {
    return cudaErrorInvalidValue;
  }
  return registered_bytes() + bytes > host.pinning_limit ? cudaErrorMemoryAllocation : cudaSuccess;
}

/// A range that starts in an allocation or a registration must end in it.
bool overruns(const void* start, std::size_t bytes) {
  const auto* found = find_allocation(start);
  return found != nullptr &&
         static_cast<const char*>(start) + bytes > found->first + found->second.bytes;
}

cudaError_t copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                 cudaStream_t handle, bool blocks) {
  return runtime_call(call_kind::works, [&] {
    const std::shared_ptr<stream> into = find_stream(handle);
    if (!into) return cudaErrorInvalidResourceHandle;
    if (bytes == 0) return cudaSuccess;
    const void* host = kind == cudaMemcpyHostToDevice ? from : to;
    const void* device = kind == cudaMemcpyHostToDevice ? to : from;
    const auto* pinned = find_allocation(host);
    if (find_allocation(device) == nullptr || overruns(to, bytes) || overruns(from, bytes) ||
        (pinned != nullptr && pinned->second.is_read_only && host == to)) {
      return cudaErrorInvalidValue;
    }
    const auto queued = enqueue(*into, [=, was_pinned = pinned != nullptr] {
      if (was_pinned && find_allocation(host) == nullptr) {
        state().violations.emplace_back("memory was unpinned while a copy used it");
        return;
      }
      check_device_access(device, *into);
      std::memcpy(to, from, bytes);
    });
    if (blocks || pinned == nullptr) finish(queued);
    return cudaSuccess;
  });
}

}  // namespace

std::pair<const char* const, allocation>* find_allocation(const void* address) {
  auto& all = state().allocations;
  const auto* byte = static_cast<const char*>(address);
  auto found = all.upper_bound(byte);
  if (found == all.begin()) return nullptr;
  --found;
  return byte < found->first + found->second.bytes ? &*found : nullptr;
}

std::size_t allocated_bytes(int device) {
  std::size_t bytes = 0;
  for (const auto& [start, memory] : state().allocations) {
    if (memory.type != cudaMemoryTypeHost && memory.device == device) bytes += memory.bytes;
  }
  return bytes;
}

}  // namespace model

using namespace model;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaMalloc(void** start, std::size_t bytes) {
  return allocate(start, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocManaged(void** start, std::size_t bytes, unsigned flags) {
  return allocate(start, bytes, cudaMemoryTypeManaged, flags);
}

cudaError_t cudaHostAlloc(void** start, std::size_t bytes, unsigned /*flags*/) {
  return allocate(start, bytes, cudaMemoryTypeHost);
}

cudaError_t cudaFree(void* start) { return release(start, false); }
cudaError_t cudaFreeHost(void* start) { return release(start, true); }

cudaError_t cudaHostRegister(void* start, std::size_t bytes, unsigned flags) {
  std::size_t& largest = state().counts.largest_registration_tried;
  largest = std::max(largest, bytes);
  return runtime_call(call_kind::works, [&] {
    const bool is_read_only = (flags & cudaHostRegisterReadOnly) != 0;
    const cudaError_t status = check_registration(static_cast<char*>(start), bytes, is_read_only);
    if (status == cudaSuccess) {
      state().allocations.emplace(static_cast<const char*>(start),
                                  allocation{cudaMemoryTypeHost, bytes, 0, true, is_read_only});
    }
    return status;
  });
}

/// It does not wait for copies, because CUDA does not promise to.
cudaError_t cudaHostUnregister(void* start) {
  return runtime_call(call_kind::frees, [&] {
    if (state().allocations.erase(static_cast<const char*>(start)) == 1) return cudaSuccess;
    state().violations.emplace_back("memory was unpinned that was not pinned");
    return cudaErrorHostMemoryNotRegistered;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* place, const void* address) {
  return runtime_call(call_kind::works, [&] {
    const auto* found = find_allocation(address);
    place->type = found == nullptr ? cudaMemoryTypeUnregistered : found->second.type;
    place->device = found == nullptr ? -2 : found->second.device;
    return cudaSuccess;
  });
}

cudaError_t cudaHostGetDevicePointer(void** mapped, void* start, unsigned /*flags*/) {
  return runtime_call(call_kind::works, [&] {
    *mapped = start;
    return cudaSuccess;
  });
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return copy(to, from, bytes, kind, nullptr, true);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t into) {
  return copy(to, from, bytes, kind, into, false);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
