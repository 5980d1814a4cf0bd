#pragma once

#include <algorithm>
#include <catch2/catch_tostring.hpp>
#include <cdp/buffers.hpp>
#include <cdp/managed_buffer.hpp>
#include <string>
#include <vector>

namespace cdp::testing {

/// A host copy of `count` elements of device memory, made once the current GPU and their own are
/// idle. It prints only its first few. Throws cdp::error if it cannot be made.
template <class T>
class device_values {
 public:
  device_values(const T* data, std::size_t count,
                source_location where = source_location::current())
      : slots_(count) {
    if (count == 0) return;
    check(cudaDeviceSynchronize(), where);
    cudaPointerAttributes place{};
    check(cudaPointerGetAttributes(&place, data), where);
    if (place.type == cudaMemoryTypeDevice || place.type == cudaMemoryTypeManaged) {
      const detail::device_scope scope(place.device, where);
      check(cudaDeviceSynchronize(), where);
    }
    detail::require(cudaMemcpy(static_cast<void*>(slots_.data()), static_cast<const void*>(data),
                               count * sizeof(T), cudaMemcpyDefault),
                    "reading a device range", where, "Give it device memory of that length.");
  }

  /// In elements.
  [[nodiscard]] std::size_t size() const { return slots_.size(); }

  /// The first element.
  [[nodiscard]] const T* begin() const { return reinterpret_cast<const T*>(slots_.data()); }

  /// One past the last.
  [[nodiscard]] const T* end() const { return begin() + size(); }

  /// It does not check `index`.
  [[nodiscard]] const T& operator[](std::size_t index) const { return begin()[index]; }

 private:
  /// `T` may be bool, or have no default constructor.
  struct slot {
    alignas(T) unsigned char bytes[sizeof(T)];
  };

  std::vector<slot> slots_;
};

/// For a cdpkit buffer, a Thrust vector, or any other contiguous container.
template <class Range>
auto values_of(const Range& range, source_location where = source_location::current()) {
  using element = std::remove_cv_t<typename Range::value_type>;
  if constexpr (std::is_base_of_v<detail::lent_to_streams, Range>) {
    const auto view = range.on_device(nullptr, where);
    return device_values<element>(view.data(), view.size(), where);
  } else {
    return device_values<element>(detail::unwrapped(range.data()), range.size(), where);
  }
}

template <class T>
device_values<T> values_of(const device_values<T>& values) {
  return values;
}

}  // namespace cdp::testing

namespace cdp::detail {

/// Catch2 prints a byte as a letter.
template <class T>
std::string element_text(const T& value) {
  if constexpr (std::is_same_v<T, unsigned char> || std::is_same_v<T, signed char>) {
    return std::to_string(value);
  } else {
    return Catch::Detail::stringify(value);
  }
}

struct prints_device_range {
  template <class Range>
  static std::string convert(const Range& range) {
    constexpr std::size_t most_shown = 8;
    const auto& values = testing::values_of(range);
    std::string text = "{";
    for (std::size_t i = 0; i < (std::min)(values.size(), most_shown); ++i) {
      text += (i == 0 ? " " : ", ") + element_text(values[i]);
    }
    if (values.size() > most_shown) text += ", ... " + std::to_string(values.size()) + " in all";
    return text + " }";
  }
};

}  // namespace cdp::detail

// Catch2 would print every element, and read a buffer's through `begin()`, which needs Thrust.
#define CDP_DETAIL_PRINT_AS_DEVICE_RANGE(range)               \
  template <class T>                                          \
  struct Catch::is_range<cdp::range<T>> : std::false_type {}; \
  template <class T>                                          \
  struct Catch::StringMaker<cdp::range<T>> : cdp::detail::prints_device_range {};
CDP_DETAIL_PRINT_AS_DEVICE_RANGE(testing::device_values)
CDP_DETAIL_PRINT_AS_DEVICE_RANGE(device_buffer)
CDP_DETAIL_PRINT_AS_DEVICE_RANGE(device_view)
CDP_DETAIL_PRINT_AS_DEVICE_RANGE(managed_buffer)
#undef CDP_DETAIL_PRINT_AS_DEVICE_RANGE
