#pragma once

#include <cstddef>

namespace cdp {

/// Set the members by name: later releases add more.
struct pinning_options {
  /// The most to pin in one call, up to 1 GiB.
  std::size_t segment_bytes = std::size_t{1} << 30;

  /// Segments begin at multiples of this many bytes from the region's start, so that no record of
  /// that size lies in two. At most `segment_bytes`.
  std::size_t granularity = 1;

  /// Where the host cannot pin all of the region: keep what is pinned, and leave the rest pageable.
  bool allow_partial = false;
};

}  // namespace cdp
