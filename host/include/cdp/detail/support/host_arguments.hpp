// Containers, buffers and views as the plain pointers that a kernel or a copy takes.
#pragma once

#include <cdp/detail/base/raw_pointer.hpp>
#include <cdp/source_location.hpp>
#include <cstddef>

namespace cdp::detail {

template <class T>
using plain_type = std::remove_cv_t<std::remove_reference_t<T>>;

/// The base of cdpkit's own buffers and views whose `data()` a kernel can use.
struct device_range {};

/// The base of those that first need `on_device(stream)`.
struct lent_to_streams {};

/// The base of those that are for one stream, which their friend `check_stream` holds them to.
struct bound_to_stream : device_range {};

/// Not a host container, whose `data()` is a plain pointer that the device could not use.
template <class T, class = void>
constexpr bool is_device_container = false;
template <class T>
constexpr bool is_device_container<T, std::void_t<decltype(std::declval<T&>().data())>> =
    is_thrust_pointer<decltype(std::declval<T&>().data())> || std::is_base_of_v<device_range, T>;

/// A managed buffer becomes a view, which must last until its work is in the stream.
template <class Argument>
decltype(auto) lent(Argument&& argument, [[maybe_unused]] cudaStream_t stream,
                    [[maybe_unused]] source_location where) {
  if constexpr (std::is_base_of_v<lent_to_streams, plain_type<Argument>>) {
    return argument.on_device(stream, where);
  } else {
    if constexpr (std::is_base_of_v<bound_to_stream, plain_type<Argument>>) {
      check_stream(argument, stream, where);
    }
    return static_cast<Argument&&>(argument);
  }
}

/// For a kernel's `Parameter`. A container stands for its first element.
template <class Parameter, class Argument>
Parameter host_parameter(Argument&& argument) {
  if constexpr (is_device_container<std::remove_reference_t<Argument>>) {
    return as_parameter<Parameter>(argument.data());
  } else {
    static_assert(
        !std::is_pointer_v<Parameter> ||
            std::is_convertible_v<decltype(as_parameter<Parameter>(argument)), Parameter>,
        "cdpkit: an argument does not convert to the kernel's pointer parameter; give a pointer to "
        "device memory, a thrust::device_ptr or a thrust::device_vector, not a host container.");
    return as_parameter<Parameter>(static_cast<Argument&&>(argument));
  }
}

/// A container's size. For a pointer, the largest there is.
template <class T>
std::size_t known_bytes_of([[maybe_unused]] T& memory) {
  if constexpr (is_device_container<T>) {
    return memory.size() * sizeof(*unwrapped(memory.data()));
  } else {
    return ~std::size_t{0};
  }
}

/// An option that takes a pointer or a container.
class any_device_pointer {
 public:
  any_device_pointer() = default;

  template <class T, class = std::enable_if_t<!std::is_same_v<std::decay_t<T>, any_device_pointer>>>
  any_device_pointer(T&& memory)
      : raw_(host_parameter<void*>(memory)), known_bytes_(known_bytes_of(memory)) {
    static_assert(std::is_lvalue_reference_v<T> || !is_device_container<std::remove_reference_t<T>>,
                  "cdpkit: a workspace must outlive its executor; give a named container.");
  }

  operator void*() const { return raw_; }

  [[nodiscard]] std::size_t known_bytes() const { return known_bytes_; }

 private:
  void* raw_ = nullptr;
  std::size_t known_bytes_ = ~std::size_t{0};
};

}  // namespace cdp::detail
