// Thrust's pointers, iterators and containers as plain pointers. They are known by their members,
// because including Thrust would double the time to compile.
#pragma once

#include <cuda_runtime_api.h>

#include <type_traits>
#include <utility>

namespace cdp::detail {

template <class T, class = void>
constexpr bool is_thrust_pointer = false;
template <class T>
constexpr bool is_thrust_pointer<T, std::void_t<typename T::raw_pointer>> = true;

template <class T, class = void>
constexpr bool is_thrust_iterator = false;
template <class T>
constexpr bool is_thrust_iterator<T, std::void_t<typename T::base_type>> =
    is_thrust_pointer<typename T::base_type> && sizeof(T) == sizeof(void*);

/// Not a host container, whose `data()` is a plain pointer that the device could not use.
template <class T, class = void>
constexpr bool is_thrust_container = false;
template <class T>
constexpr bool is_thrust_container<T, std::void_t<decltype(std::declval<T&>().data())>> =
    is_thrust_pointer<decltype(std::declval<T&>().data())>;

/// Anything else passes through.
template <class T>
__host__ __device__ __forceinline__ decltype(auto) unwrapped(T&& value) {
  using plain = std::remove_cv_t<std::remove_reference_t<T>>;
  if constexpr (is_thrust_pointer<plain>) {
    return value.get();
  } else if constexpr (is_thrust_iterator<plain>) {
    return value.base().get();
  } else {
    return static_cast<T&&>(value);
  }
}

/// For a kernel's `Parameter`: an argument that does not convert by itself is unwrapped.
template <class Parameter, class Argument>
__host__ __device__ __forceinline__ decltype(auto) as_parameter(Argument&& argument) {
  if constexpr (std::is_pointer_v<Parameter>) {
    return unwrapped(static_cast<Argument&&>(argument));
  } else {
    return static_cast<Argument&&>(argument);
  }
}

/// The same on the host, where a container stands for its first element.
template <class Parameter, class Argument>
Parameter host_parameter(Argument&& argument) {
  if constexpr (is_thrust_container<std::remove_reference_t<Argument>>) {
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

/// A class, because with a `decltype` in a verb's own signature, nvcc gives the verb this file and
/// line in place of its caller's.
template <class Pointer>
struct pointee_of {
  using type = std::remove_pointer_t<std::decay_t<decltype(unwrapped(std::declval<Pointer&>()))>>;
};

template <class Pointer>
using pointee = typename pointee_of<Pointer>::type;

/// An option that takes any of the above.
class any_device_pointer {
 public:
  any_device_pointer() = default;

  template <class T, class = std::enable_if_t<!std::is_same_v<std::decay_t<T>, any_device_pointer>>>
  any_device_pointer(T&& memory) : raw_(host_parameter<void*>(memory)) {
    if constexpr (is_thrust_container<std::remove_reference_t<T>>) {
      static_assert(std::is_lvalue_reference_v<T>,
                    "cdpkit: a workspace must outlive its executor; give a named container.");
      known_bytes_ = memory.size() * sizeof(*memory.data().get());
    }
  }

  operator void*() const { return raw_; }

  /// A container's size. For a pointer, the largest there is.
  [[nodiscard]] std::size_t known_bytes() const { return known_bytes_; }

 private:
  void* raw_ = nullptr;
  std::size_t known_bytes_ = ~std::size_t{0};
};

}  // namespace cdp::detail
