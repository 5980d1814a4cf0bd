#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace support {

/// Value number `index` of the SplitMix64 sequence from `seed`. Having no state, it gives the same
/// data on any number of threads, on the host and on the device.
__host__ __device__ constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebULL;
  return bits ^ bits >> 31;
}

/// The same as a number in [0, 1).
__host__ __device__ constexpr double random_unit(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>(random_bits(seed, index) >> 11) * 0x1p-53;
}

}  // namespace support
