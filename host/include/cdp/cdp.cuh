// All of cdpkit but its test harness: the device library, the executor, memory and errors.
#pragma once

#include <cdp/device.cuh>
#include <cdp/executor.cuh>
#include <cdp/memory.hpp>
