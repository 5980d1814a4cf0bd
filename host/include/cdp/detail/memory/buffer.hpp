// What the buffers share.
#pragma once

#include <cdp/detail/cuda/handles.hpp>
#include <cdp/detail/support/host_arguments.hpp>
#include <cdp/detail/support/host_system.hpp>

namespace cdp::detail {

/// <cdp/thrust.cuh> specialises this. A plain pointer would send Thrust's algorithms to the host.
template <class T, class = void>
struct device_iterator {
  static_assert(sizeof(T) == 0,
                "cdpkit: iterators of device memory are thrust::device_ptr; include "
                "<cdp/thrust.cuh>, or use data().");
  using type = T*;
};

template <class T>
auto as_device_iterator(T* pointer) {
  return typename device_iterator<T>::type(pointer);
}

[[noreturn]] CDP_DETAIL_COLD inline void throw_too_many(const char* owner, std::size_t count,
                                                        source_location where) {
  throw_bad_argument(std::string("the ") + owner, where,
                     "asks for " + std::to_string(count) +
                         " elements, more than any memory holds. Check for a negative count.");
}

template <class T>
std::size_t buffer_bytes(const char* owner, std::size_t count, source_location where) {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 256,
                "cdpkit: a buffer's elements are never constructed or destroyed; make them "
                "trivially copyable, and aligned to at most 256 bytes.");
  if (count > (~std::size_t{0} >> 1) / sizeof(T)) throw_too_many(owner, count, where);
  return count * sizeof(T);
}

[[noreturn]] CDP_DETAIL_COLD inline void throw_unallocated(cudaError_t status, const char* owner,
                                                           std::size_t bytes, bool is_pinned,
                                                           source_location where) {
  std::string remedy = "It needs an NVIDIA GPU that supports such memory: run cdp-doctor.";
  if (status == cudaErrorMemoryAllocation) remedy = "Ask for less, or first free other memory.";
  if (is_pinned && is_refusal_to_pin(status)) {
    remedy = pinning_limit_text() + " Or pin ordinary memory with a cdp::pinned_region.";
  }
  throw_status(status, "allocating " + size_text(bytes) + " for the " + owner, where, remedy);
}

/// `Kind` is one of the two below.
template <class T, class Kind>
class buffer : device_range {
 public:
  buffer() = default;

  explicit buffer(std::size_t count, source_location where) : size_(count) {
    const std::size_t bytes = buffer_bytes<T>(Kind::name, count, where);
    const cudaError_t status = bytes == 0 ? cudaSuccess : Kind::allocate(memory_.out(), bytes);
    if (status != cudaSuccess) throw_unallocated(status, Kind::name, bytes, Kind::is_pinned, where);
  }

  buffer(buffer&& other) noexcept
      : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
  buffer& operator=(buffer&& other) noexcept {
    memory_ = std::move(other.memory_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  /// The first element, or null if it is empty.
  [[nodiscard]] T* data() noexcept { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const noexcept { return static_cast<const T*>(memory_.get()); }

  /// In elements.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// In bytes.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }

  /// Whether it has no elements.
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

 private:
  typename Kind::owner memory_;
  std::size_t size_ = 0;
};

struct device_kind {
  static constexpr const char* name = "device_buffer";
  static constexpr bool is_pinned = false;
  using owner = owned_device_memory;
  static cudaError_t allocate(void** memory, std::size_t bytes) {
    return cudaMalloc(memory, bytes);
  }
};

struct pinned_kind {
  static constexpr const char* name = "pinned_buffer";
  static constexpr bool is_pinned = true;
  using owner = owned_pinned_memory;
  static cudaError_t allocate(void** memory, std::size_t bytes) {
    return cudaHostAlloc(memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
  }
};

}  // namespace cdp::detail
