// Stands in for a profiler.
#pragma once

#include <functional>
#include <optional>
#include <string>

/// The NVTX ranges of `work`, as in "outer(inner())". Nothing if it cannot listen.
std::optional<std::string> nvtx_ranges_of(const std::function<void()>& work);
