#pragma once

#include <cdp/detail/base/standard.hpp>

namespace cdp {

/// What a map of `reduce_bins` returns: `cdp::binned{bin, value}`. Any other pair will do.
template <class T>
struct binned {
  std::size_t bin;  ///< Below the call's number of bins.
  T value;          ///< Combined into that bin.

  /// A template, so that braces take any integer.
  template <class Bin>
  __host__ __device__ binned(Bin chosen, const T& given) : bin(chosen), value(given) {}
};

/// The value gives the type.
template <class Bin, class T>
__host__ __device__ binned(Bin, T) -> binned<T>;

}  // namespace cdp
