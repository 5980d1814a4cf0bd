#pragma once

#include <cuda_runtime_api.h>

#include <cdp/copy_engine.hpp>
#include <cdp/detail/support/executor_needs.hpp>
#include <cdp/detail/support/host_arguments.hpp>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace cdp {

/// Set the members by name: later releases add more.
struct executor_options {
  /// Device memory for pending tasks, `allocate`, `scratch` and CUB, from 256 KiB to 256 GiB. The
  /// default is 256 MiB.
  std::size_t workspace_bytes = detail::default_workspace_bytes;

  /// Where runs go unless `on` says otherwise. Unset, the executor creates a stream, which is
  /// ordered with the legacy default stream.
  std::optional<cudaStream_t> stream;

  /// `workspace_bytes` of the caller's device memory, as a pointer, a cdp::device_buffer, or a
  /// Thrust pointer or container. It is the executor's alone until that is destroyed. Unset, the
  /// executor allocates its own.
  detail::any_device_pointer workspace;

  /// For every copy and fill, unless `context::with_engine` says otherwise.
  copy_engine engine = copy_engine::automatic;

  /// A run that would start more waves than this faults. Unset, there is no limit.
  std::optional<std::uint64_t> max_waves;

  /// Trades speed for finding mistakes; see docs/debugging.md.
  bool strict = false;

  /// For the order of forks in strict mode.
  std::uint64_t seed = 0;

  /// Records each wave and each child, for `take_trace` in <cdp/trace.cuh>.
  bool trace = false;

  /// Room for this many children and passes of the scheduler, at 64 bytes of device memory each.
  /// Later ones are dropped, and counted.
  std::size_t trace_events = std::size_t{1} << 18;

  /// The longest that a program waits for a batch of child grids before it faults. CUDA does not
  /// promise that they start while it lives.
  std::chrono::duration<double> child_deadline{10.0};
};

}  // namespace cdp
