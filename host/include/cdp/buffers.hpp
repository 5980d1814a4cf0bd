// Move-only owners of uninitialised memory. Each has `data()`, `size()`, `size_bytes()` and
// `empty()`, and can be given for a pointer to `launch_kernel` or `run_kernel`. A destructor waits
// for the GPU, as CUDA's own frees do, and never throws.
#pragma once

#include <cdp/detail/memory/buffer.hpp>

namespace cdp {

/// Memory of the current GPU.
template <class T>
class device_buffer : public detail::buffer<T, detail::device_kind> {
 public:
  using value_type = T;  ///< For generic code.

  device_buffer() = default;

  /// Throws cdp::error if the memory cannot be had.
  explicit device_buffer(std::size_t count, source_location where = source_location::current())
      : detail::buffer<T, detail::device_kind>(count, where) {}

  /// A `thrust::device_ptr` to the first element. It needs <cdp/thrust.cuh>.
  [[nodiscard]] auto begin() { return detail::as_device_iterator(this->data()); }
  [[nodiscard]] auto begin() const { return detail::as_device_iterator(this->data()); }

  /// One past the last element.
  [[nodiscard]] auto end() { return begin() + this->size(); }
  [[nodiscard]] auto end() const { return begin() + this->size(); }
};

/// Page-locked host memory, which every GPU can copy asynchronously, and reach from a kernel.
/// It is one allocation: for several GiB, prefer ordinary memory and a cdp::pinned_region.
template <class T>
class pinned_buffer : public detail::buffer<T, detail::pinned_kind> {
 public:
  using value_type = T;  ///< For generic code.

  pinned_buffer() = default;

  /// Throws cdp::error if the memory cannot be had.
  explicit pinned_buffer(std::size_t count, source_location where = source_location::current())
      : detail::buffer<T, detail::pinned_kind>(count, where) {}

  /// The host may use an element while no work on a GPU writes it.
  [[nodiscard]] T& operator[](std::size_t index) noexcept { return begin()[index]; }
  [[nodiscard]] const T& operator[](std::size_t index) const noexcept { return begin()[index]; }

  /// The first element.
  [[nodiscard]] T* begin() noexcept { return this->data(); }
  [[nodiscard]] const T* begin() const noexcept { return this->data(); }

  /// One past the last.
  [[nodiscard]] T* end() noexcept { return begin() + this->size(); }
  [[nodiscard]] const T* end() const noexcept { return begin() + this->size(); }
};

}  // namespace cdp
