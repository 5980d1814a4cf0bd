#pragma once

#include <cdp/detail/base/standard.hpp>

namespace cdp {

/// The place of a call. A helper that wraps a verb can take one as its last, defaulted parameter
/// and pass it on, so that a fault names the helper's caller.
struct source_location {
  const char* file = "";  ///< As the compiler was given it.
  int line = 0;           ///< From 1.

  /// As a default argument, the place of the call.
  __host__ __device__ static constexpr source_location current(const char* file = __builtin_FILE(),
                                                               int line = __builtin_LINE()) {
    return {file, line};
  }
};

}  // namespace cdp
