// The part of cdpkit that is plain C++ and needs no dynamic parallelism: errors, device queries,
// and device, managed and pinned memory.
#pragma once

#if !defined(__CUDACC__) && __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "cdpkit needs C++17: link cdp::memory, or compile with -std=c++17."
#endif

#include <cdp/buffers.hpp>
#include <cdp/devices.hpp>
#include <cdp/error.hpp>
#include <cdp/launch_kernel.hpp>
#include <cdp/managed_buffer.hpp>
#include <cdp/memory_info.hpp>
#include <cdp/pinned_region.hpp>
#include <cdp/version.hpp>
