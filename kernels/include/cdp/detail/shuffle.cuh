// A seeded permutation that needs no memory.
#pragma once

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

/// Another key for each `step`.
__device__ inline unsigned shuffle_key(unsigned long long seed, unsigned long long step) {
  unsigned long long bits = (seed + 1) * 0x9e3779b97f4a7c15ULL + step;
  bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93ULL;
  return static_cast<unsigned>((bits ^ bits >> 29) * 0xd6e8feb86659fd93ULL >> 32);
}

}  // namespace cdp::detail
