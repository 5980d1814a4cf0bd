// `min` and `max` under other names, because <windows.h> makes macros of those.
#pragma once

#include <cuda_runtime_api.h>

#include <type_traits>

namespace cdp::detail {

template <class A, class B>
__host__ __device__ constexpr std::common_type_t<A, B> min_of(A a, B b) {
  return b < a ? b : a;
}

template <class A, class B>
__host__ __device__ constexpr std::common_type_t<A, B> max_of(A a, B b) {
  return a < b ? b : a;
}

}  // namespace cdp::detail
