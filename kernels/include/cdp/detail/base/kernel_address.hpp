// A kernel without its type. The simulator has its own version of this file.
#pragma once

#include <cdp/detail/base/standard.hpp>

namespace cdp::detail {

template <class... Parameters>
__host__ __device__ __forceinline__ const void* kernel_address(void (*kernel)(Parameters...)) {
  return reinterpret_cast<const void*>(kernel);
}

}  // namespace cdp::detail
