// All of cdpkit but its test harness: the device library, the executor, memory and errors.
#pragma once

#if defined(__CUDACC_RTC__)
#include <cdp/team.cuh>  // NVRTC compiles no host code.
#else
#include <cdp/arena.hpp>
#include <cdp/device.cuh>
#include <cdp/executor.cuh>
#include <cdp/memory.hpp>
#endif
