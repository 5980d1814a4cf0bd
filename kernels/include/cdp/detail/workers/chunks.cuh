// Sixteen bytes at a time: whole, shifted, or in part.
#pragma once

#include <cdp/detail/base/ptx.cuh>
#include <cdp/detail/base/standard.hpp>

namespace cdp::detail {

constexpr unsigned chunk_bytes = 16;

struct alignas(chunk_bytes) chunk {
  u64 low;
  u64 high;
};

__device__ __forceinline__ unsigned misalignment(const void* pointer) {
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(pointer)) % chunk_bytes;
}

/// The 16 bytes from byte `shift`, below 16, of `first` followed by `second`.
__device__ __forceinline__ chunk shifted(const chunk& first, const chunk& second, unsigned shift) {
  const bool skips_half = (shift & 8U) != 0;
  const u64 a = skips_half ? first.high : first.low;
  const u64 b = skips_half ? second.low : first.high;
  const u64 c = skips_half ? second.high : second.low;

  const auto low = [](u64 pair) { return static_cast<unsigned>(pair); };
  const auto high = [](u64 pair) { return static_cast<unsigned>(pair >> 32); };
  const bool skips_word = (shift & 4U) != 0;
  const unsigned word[] = {skips_word ? high(a) : low(a), skips_word ? low(b) : high(a),
                           skips_word ? high(b) : low(b), skips_word ? low(c) : high(b),
                           skips_word ? high(c) : low(c)};
  const auto join = [&](int i) { return u64{__funnelshift_r(word[i], word[i + 1], shift * 8)}; };
  return {join(0) | join(1) << 32, join(2) | join(3) << 32};
}

/// Aligned words around a copy's source.
struct source_words {
  const char* begin;
  const char* end;

  template <class T>
  [[nodiscard]] __device__ __forceinline__ T at(const void* aligned) const {
    return load_partly_used<T>(aligned, begin, end);
  }
};

/// The first `count` bytes, below 16, of an aligned chunk. The rest may lie past the end of an
/// allocation, where compute-sanitizer would report even a read.
__device__ __forceinline__ chunk load_start_of(source_words words, const char* aligned,
                                               unsigned count) {
  const u64 half = (count & 8U) != 0 ? words.at<u64>(aligned) : 0;
  const u64 word = (count & 4U) != 0 ? words.at<unsigned>(aligned + (count & 8U)) : 0;
  const unsigned pair = (count & 2U) != 0 ? words.at<std::uint16_t>(aligned + (count & 12U)) : 0;
  const unsigned byte = (count & 1U) != 0 ? words.at<std::uint8_t>(aligned + (count & 14U)) : 0;
  const u64 rest = word | u64{pair | byte << (count & 2U) * 8} << (count & 4U) * 8;
  return {(count & 8U) != 0 ? half : rest, (count & 8U) != 0 ? rest : 0};
}

template <class Piece>
__device__ __forceinline__ void store_piece(char* aligned, const chunk& value, unsigned& at,
                                            bool wanted) {
  if (!wanted) return;
  *reinterpret_cast<Piece*>(aligned + at) =
      static_cast<Piece>(((at & 8U) != 0 ? value.high : value.low) >> (at & 7U) * 8);
  at += sizeof(Piece);
}

/// Stores bytes `begin` up to `end` of a chunk, and touches no other: they may be another copy's.
__device__ __forceinline__ void store_chunk(char* aligned, const chunk& value, unsigned begin,
                                            unsigned end) {
  if (end - begin == chunk_bytes) {
    *reinterpret_cast<chunk*>(aligned) = value;
    return;
  }
  // Growing pieces until `at` is aligned for all that remains, then shrinking ones.
  unsigned at = begin;
  store_piece<std::uint8_t>(aligned, value, at, (at & 1U) != 0);
  store_piece<std::uint16_t>(aligned, value, at, (at & 2U) != 0 && at + 2 <= end);
  store_piece<unsigned>(aligned, value, at, (at & 4U) != 0 && at + 4 <= end);
  store_piece<u64>(aligned, value, at, at + 8 <= end);
  store_piece<unsigned>(aligned, value, at, at + 4 <= end);
  store_piece<std::uint16_t>(aligned, value, at, at + 2 <= end);
  store_piece<std::uint8_t>(aligned, value, at, at < end);
}

}  // namespace cdp::detail
