// Numbers that the executor keeps to, and that cdp-doctor holds a machine against.
#pragma once

#include <cstddef>

namespace cdp::detail {

/// As cudaDriverGetVersion gives it. Older drivers have no tail launches in graphs.
constexpr int least_driver_for_graphs = 12080;

constexpr std::size_t default_workspace_bytes = std::size_t{256} << 20;
constexpr std::size_t executor_pool_slots = 128;

}  // namespace cdp::detail
