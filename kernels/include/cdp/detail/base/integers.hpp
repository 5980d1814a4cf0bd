// Arithmetic for host and device.
#pragma once

#include <cdp/detail/base/standard.hpp>

namespace cdp::detail {

using u64 = unsigned long long;  // The type that CUDA's atomics and shuffles take.

__host__ __device__ constexpr std::size_t round_up(std::size_t size, std::size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

// Not `min` and `max`, because <windows.h> makes macros of those.

template <class A, class B>
__host__ __device__ constexpr std::common_type_t<A, B> min_of(A a, B b) {
  return b < a ? b : a;
}

template <class A, class B>
__host__ __device__ constexpr std::common_type_t<A, B> max_of(A a, B b) {
  return a < b ? b : a;
}

}  // namespace cdp::detail
