#pragma once

#include <cdp/detail/base/raw_pointer.hpp>

namespace cdp {

namespace detail {

template <class T>
struct nullable_pointer {
  T* pointer;
  __host__ __device__ operator T*() const { return pointer; }
};

/// Whether an argument of this type is meant to be null at times.
template <class Argument>
constexpr bool may_be_null = std::is_null_pointer_v<Argument>;
template <class T>
constexpr bool may_be_null<nullable_pointer<T>> = true;

}  // namespace detail

/// Marks a child's pointer argument as optional: `ctx.launch(child, shape,
/// cdp::nullable(weights))`. Unmarked, a null one is a fault. It is still checked if it is not
/// null.
template <class Pointer>
__host__ __device__ auto nullable(Pointer&& pointer) {
  return detail::nullable_pointer<detail::pointee<Pointer>>{detail::unwrapped(pointer)};
}

}  // namespace cdp
