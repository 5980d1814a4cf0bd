// Thrust's pointers and iterators as plain pointers. They are known by their members,
// because including Thrust would double the time to compile.
#pragma once

#include <cdp/detail/base/standard.hpp>

namespace cdp::detail {

template <class T, class = void>
constexpr bool is_thrust_pointer = false;
template <class T>
constexpr bool is_thrust_pointer<T, std::void_t<typename T::raw_pointer>> = true;

/// A device vector's. One that adapts a pointer in any way, such as a reverse iterator, is not made
/// from it implicitly.
template <class T, class = void>
constexpr bool is_thrust_iterator = false;
template <class T>
constexpr bool is_thrust_iterator<T, std::void_t<typename T::base_type>> =
    is_thrust_pointer<typename T::base_type> && sizeof(T) == sizeof(void*) &&
    std::is_convertible_v<typename T::base_type, T>;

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

/// A class, because with a `decltype` in a verb's own signature, nvcc gives the verb this file and
/// line in place of its caller's.
template <class Pointer>
struct pointee_of {
  using type = std::remove_pointer_t<std::decay_t<decltype(unwrapped(std::declval<Pointer&>()))>>;
};

template <class Pointer>
using pointee = typename pointee_of<Pointer>::type;

/// Whether `Given` is a pointer, of any of these kinds, that converts to `Wanted`.
template <class Given, class Wanted>
constexpr bool converts_to =
    std::is_convertible_v<decltype(unwrapped(std::declval<Given&>())), Wanted>;

}  // namespace cdp::detail
