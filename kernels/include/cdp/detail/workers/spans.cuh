// Copies and fills as bodies: the kernel engine. An item is one aligned chunk of the destination,
// so only a span's two ends have narrow stores, and queues balance them like any other items.
#pragma once

#include <cdp/detail/base/raw_pointer.hpp>
#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/workers/body.cuh>
#include <cdp/detail/workers/chunks.cuh>

namespace cdp::detail {

/// Chunks that `bytes` can touch, from `offset` within the first. It cannot overflow.
__device__ __forceinline__ u64 chunks_for(u64 bytes, unsigned offset) {
  return bytes / chunk_bytes + (bytes % chunk_bytes + offset + chunk_bytes - 1) / chunk_bytes;
}

/// Where chunk `index` of a destination lies in its span.
struct chunk_place {
  long long offset;  // Negative for a first chunk that starts before the span.
  unsigned begin;
  unsigned left;  // Bytes of the span from the chunk's start on, counted up to two chunks.

  __device__ __forceinline__ chunk_place(const char* destination, u64 bytes, u64 index)
      : offset(static_cast<long long>(index * chunk_bytes) - misalignment(destination)),
        begin(index == 0 ? misalignment(destination) : 0),
        left(static_cast<unsigned>(min_of(bytes - offset, u64{2} * chunk_bytes))) {}

  [[nodiscard]] __device__ unsigned end() const { return min_of(left, chunk_bytes); }
};

struct copy_span {
  char* destination;
  const char* source;
  u64 bytes;

  [[nodiscard]] __device__ u64 items() const {
    return chunks_for(bytes, misalignment(destination));
  }
  [[nodiscard]] __device__ u64 items_at_any_alignment() const {
    return chunks_for(bytes, chunk_bytes - 1);
  }
  [[nodiscard]] __device__ u64 traced_amount() const { return bytes; }
  [[nodiscard]] __device__ source_words words() const { return {source, source + bytes}; }
  [[nodiscard]] __device__ copy_span moved(u64 to, u64 from) const {
    return {destination + to, source + from, bytes};
  }

  /// The chunk's source lies across two aligned chunks, and the second is a neighbour's first, so
  /// it mostly comes from the cache.
  __device__ __forceinline__ void operator()(std::size_t index) const {
    const chunk_place place(destination, bytes, index);
    const unsigned shift = misalignment(source + place.offset);
    const char* aligned = source + place.offset - shift;
    const unsigned readable = place.left + shift;
    const bool needs_first = shift + place.begin < chunk_bytes;
    const bool needs_second = shift + place.end() > chunk_bytes;

    chunk first{};
    chunk second{};
    if (needs_first && readable >= chunk_bytes) first = words().at<chunk>(aligned);
    if (needs_second && readable >= 2 * chunk_bytes) {
      second = words().at<chunk>(aligned + chunk_bytes);
    }
    if (readable < (needs_second ? 2 * chunk_bytes : chunk_bytes)) {
      const chunk last =
          load_start_of(words(), aligned + (readable & chunk_bytes), readable % chunk_bytes);
      second = last;
      if (!needs_second) first = last;
    }
    store_chunk(destination + place.offset, shifted(first, second, shift), place.begin,
                place.end());
  }
};

/// Chunks of a long copy, `stride` apart, with all their loads in flight together.
template <>
struct batch_of<copy_span> {
  static constexpr unsigned items = 4;

  /// Whether they are whole, as is every aligned chunk that their sources touch.
  __device__ __forceinline__ static bool fits(const copy_span& span, u64 first, unsigned stride) {
    const unsigned lead = misalignment(span.destination);
    const unsigned beyond = (misalignment(span.source) != lead ? 2 : 1) + (items - 1) * stride;
    return (first != 0 || lead == 0) && (first + beyond) * chunk_bytes <= span.bytes + lead;
  }

  __device__ __forceinline__ static void run(const copy_span& span, u64 first, unsigned stride) {
    const u64 offset = first * chunk_bytes - misalignment(span.destination);
    const unsigned shift = misalignment(span.source + offset);
    auto* to = reinterpret_cast<chunk*>(span.destination + offset);
    const auto* from = reinterpret_cast<const chunk*>(span.source + offset - shift);
    chunk loaded[items];
    if (shift == 0) {
#pragma unroll
      for (std::size_t k = 0; k < items; ++k) loaded[k] = from[k * stride];
#pragma unroll
      for (std::size_t k = 0; k < items; ++k) to[k * stride] = loaded[k];
      return;
    }
#pragma unroll 1
    for (std::size_t k = 0; k < items; k += 2) {
#pragma unroll
      for (std::size_t j = 0; j < 4; ++j) {
        loaded[j] = span.words().at<chunk>(from + (k + j / 2) * stride + j % 2);
      }
      to[k * stride] = shifted(loaded[0], loaded[1], shift);
      to[(k + 1) * stride] = shifted(loaded[2], loaded[3], shift);
    }
  }
};

template <class To, class From>
__device__ __forceinline__ copy_span span_copying(To& destination, const From& source, u64 bytes) {
  static_assert(converts_to<To, void*> && converts_to<const From, const void*>,
                "cdpkit: a copy takes two pointers, and the first, its destination, is not const; "
                "pass a container's data(), or a value's address in global memory.");
  void* to = unwrapped(destination);
  const void* from = unwrapped(source);
  return {static_cast<char*>(to), static_cast<const char*>(from), bytes};
}

/// For a value whose size divides a chunk.
struct fill_span {
  char* destination;
  u64 bytes;
  u64 pattern[2];  // The first 16 bytes of the span.

  [[nodiscard]] __device__ u64 items() const {
    return chunks_for(bytes, misalignment(destination));
  }
  [[nodiscard]] __device__ u64 items_at_any_alignment() const {
    return chunks_for(bytes, chunk_bytes - 1);
  }
  [[nodiscard]] __device__ u64 traced_amount() const { return bytes; }
  [[nodiscard]] __device__ fill_span moved(u64 to, u64 /*from*/) const {
    return {destination + to, bytes, {pattern[0], pattern[1]}};
  }
  [[nodiscard]] __device__ bool is_zero() const { return (pattern[0] | pattern[1]) == 0; }

  __device__ __forceinline__ void operator()(std::size_t index) const {
    const chunk_place place(destination, bytes, index);
    const chunk value{pattern[0], pattern[1]};
    const unsigned shift = (chunk_bytes - misalignment(destination)) % chunk_bytes;
    store_chunk(destination + place.offset, shifted(value, value, shift), place.begin, place.end());
  }
};

/// For any other value. An item is one element.
template <class T>
struct element_span {
  char* destination;
  u64 bytes;
  T value;

  [[nodiscard]] __device__ u64 items() const { return bytes / sizeof(T); }
  [[nodiscard]] __device__ u64 items_at_any_alignment() const { return items(); }
  [[nodiscard]] __device__ u64 traced_amount() const { return bytes; }
  [[nodiscard]] __device__ element_span moved(u64 to, u64 /*from*/) const {
    return {destination + to, bytes, value};
  }

  __device__ __forceinline__ void operator()(std::size_t index) const {
    reinterpret_cast<T*>(destination)[index] = value;
  }
};

/// Rows of a span. Every row gets as many items as the worst aligned one needs.
template <class Span>
struct pitched {
  Span first_row;
  u64 destination_pitch;
  u64 source_pitch;
  u64 rows;
  u64 row_items;

  [[nodiscard]] __device__ u64 traced_amount() const { return first_row.bytes * rows; }
  [[nodiscard]] __device__ Span row(u64 index) const {
    return first_row.moved(index * destination_pitch, index * source_pitch);
  }

  __device__ __forceinline__ void operator()(std::size_t item) const {
    const u64 index = item / row_items;
    const u64 within = item - index * row_items;
    const Span span = row(index);
    if (within < span.items()) span(within);
  }
};

}  // namespace cdp::detail
