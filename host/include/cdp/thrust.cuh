// Gives cdp::device_buffer and cdp::device_view their `begin()` and `end()`, for Thrust's
// algorithms. It is apart because Thrust is slow to compile.
#pragma once

#include <thrust/device_ptr.h>

#include <cdp/memory.hpp>

namespace cdp::detail {

template <class T>
struct device_iterator<T, std::enable_if_t<std::is_object_v<T>>> {
  using type = thrust::device_ptr<T>;
};

}  // namespace cdp::detail
