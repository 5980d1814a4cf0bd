// Loops of two and three dimensions.
#pragma once

#include <cdp/detail/base/standard.hpp>

namespace cdp {

/// An item's place in an extent. `x` varies fastest, so let it follow memory.
struct index {
  std::size_t x;  ///< The column.
  std::size_t y;  ///< The row.
  std::size_t z;  ///< The layer.
};

/// `{x, y}` or `{x, y, z}`, in place of a loop's count. The body then takes a cdp::index in place
/// of `i`. A side of zero runs nothing.
struct extent {
  std::size_t x;      ///< The width.
  std::size_t y = 1;  ///< The height.
  std::size_t z = 1;  ///< The depth.

  __host__ __device__ extent(std::size_t count) : x(count) {}

  /// A template, so that braces take any integers.
  template <class X, class Y, class Z = int>
  __host__ __device__ extent(X width, Y height, Z depth = 1) : x(width), y(height), z(depth) {}

  /// The product, or the largest `std::size_t` if that would not hold it.
  [[nodiscard]] __host__ __device__ std::size_t count() const { return times(times(x, y), z); }

 private:
  __host__ __device__ static std::size_t times(std::size_t a, std::size_t b) {
    constexpr std::size_t most = ~std::size_t{0};
    return (a | b) >> 32 == 0 || b == 0 || a <= most / b ? a * b : most;
  }
};

}  // namespace cdp
