// Each orders the calling thread's accesses before it with those after it, for the threads that it
// names.
#pragma once

#include <cdp/detail/base/standard.hpp>

namespace cdp::detail {

__device__ __forceinline__ void fence_block() { __threadfence_block(); }
__device__ __forceinline__ void fence_gpu() { __threadfence(); }
__device__ __forceinline__ void fence_system() { __threadfence_system(); }

}  // namespace cdp::detail
