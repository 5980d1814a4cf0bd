// A seeded permutation that needs no memory.
#pragma once

#include <cdp/detail/base/standard.hpp>

namespace cdp::detail {

struct shuffle {
  unsigned count = 0;  // Below 2, every index stays in its place.
  unsigned key = 0;

  /// Mixes the bits of the enclosing power of two, and again until the result is in range.
  __device__ __forceinline__ unsigned operator()(unsigned index) const {
    if (count < 2) return index;
    const int bits = 32 - __clz(static_cast<int>(count - 1));
    const unsigned mask = ~0U >> (32 - bits);
#pragma unroll 1
    do {
      index = (index * 0x9e3779b1U + key) & mask;
      index ^= index >> (bits + 1) / 2;
      index = (index * 0x85ebca6bU + (key >> 16)) & mask;
    } while (index >= count);
    return index;
  }
};

/// Strict mode's order for `count` whole blocks, in which none has its own index as its item. It
/// shuffles pairs and swaps their two, so the grid is even, and one block may be left over.
struct pair_shuffle {
  unsigned count;  // With 0, every block stays in its place.
  unsigned key;

  [[nodiscard]] __host__ __device__ unsigned blocks() const { return count + count % 2; }

  [[nodiscard]] __device__ bool is_left_over(unsigned item) const {
    return count != 0 && item == count;
  }

  __device__ __forceinline__ unsigned operator()(unsigned block) const {
    return count == 0 ? block : 2 * shuffle{blocks() / 2, key}(block / 2) + 1 - block % 2;
  }
};

/// Another key for each `wave`.
__host__ __device__ inline unsigned shuffle_key(unsigned long long seed, unsigned long long wave) {
  unsigned long long bits = (seed + 1) * 0x9e3779b97f4a7c15ULL + wave;
  bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93ULL;
  return static_cast<unsigned>((bits ^ bits >> 29) * 0xd6e8feb86659fd93ULL >> 32);
}

}  // namespace cdp::detail
