#pragma once

#include <cdp/detail/base/standard.hpp>

namespace cdp {

/// What carries out `stage`, `stage_2d`, `fill` and `fill_2d`.
enum class copy_engine : std::uint8_t {
  /// The runtime for a wave's few copies of moderate size, and the kernel for all others.
  automatic,
  /// The device runtime's `cudaMemcpyAsync` and its kin: a launch for each call. It gets wrong a
  /// fill of any value but zero, and more than 65535 rows, so those go to the kernel.
  runtime,
  /// cdpkit's own: one launch for all of a wave's calls, and none for tiny ones.
  kernel,
};

}  // namespace cdp
