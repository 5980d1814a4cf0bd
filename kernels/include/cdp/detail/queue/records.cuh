// How a body is held in registers, and in a queue.
#pragma once

#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/memory/pages.cuh>

namespace cdp::detail {

/// Room for a value that may have no default constructor.
template <class T>
union uninitialised {
  T value;
  __device__ uninitialised() {}  // NOLINT(modernize-use-equals-default): that could be deleted.
};

/// A body as plain words. A lambda cannot be default-constructed, assigned or shuffled; these can.
template <class Body>
struct alignas(alignof(Body) < alignof(unsigned) ? alignof(unsigned) : alignof(Body)) body_words {
  static constexpr unsigned count = (sizeof(Body) + sizeof(unsigned) - 1) / sizeof(unsigned);
  unsigned word[count];

  __device__ __forceinline__ static body_words of(const Body& body) {
    body_words words{};
    memcpy(words.word, static_cast<const void*>(&body), sizeof(Body));
    return words;
  }

  [[nodiscard]] __device__ __forceinline__ Body value() const {
    const body_words loaded = *this;  // Straight from memory, memcpy would load bytes.
    uninitialised<Body> copy;
    memcpy(static_cast<void*>(&copy.value), loaded.word, sizeof(Body));
    return copy.value;
  }
};

/// A trivially copyable type may still have no assignment.
template <class T>
__device__ __forceinline__ void write_value(T* to, const T& value) {
  if constexpr (std::is_copy_assignable_v<T>) {
    *to = value;
  } else {
    memcpy(static_cast<void*>(to), static_cast<const void*>(&value), sizeof(T));
  }
}

/// A record moves in 16-byte accesses wherever that costs no padding.
template <class Body>
constexpr std::size_t record_alignment = alignof(Body) > 8
                                             ? alignof(Body)
                                             : ((sizeof(Body) + 7) / 8 % 2 == 1 ? 16 : 8);

/// One call of `spawn` or `then`.
template <class Body>
struct alignas(record_alignment<Body>) body_record {
  record_header header;
  body_words<Body> body;
};

/// Between addresses that are multiples of 4. `memcpy` would need `__builtin_assume_aligned`, on
/// which nvcc 12.0 crashes at random.
__device__ inline void copy_aligned(void* to, const void* from, unsigned bytes) {
  const unsigned words = bytes / sizeof(unsigned);
  for (unsigned i = 0; i < words; ++i) {
    static_cast<unsigned*>(to)[i] = static_cast<const unsigned*>(from)[i];
  }
  for (unsigned i = words * sizeof(unsigned); i < bytes; ++i) {
    static_cast<char*>(to)[i] = static_cast<const char*>(from)[i];
  }
}

/// For the scheduler, which knows a record's size only as a number.
__device__ inline void* record_address(run_state* run, const unsigned* stack_pages,
                                       const closed_queue& queue, unsigned slot) {
  const unsigned per_page = page_bytes / queue.type.record_bytes;
  return cell_address(run, stack_pages[queue.first_page + slot / per_page]) +
         std::size_t{slot % per_page} * queue.type.record_bytes;
}

__device__ inline unsigned pages_filled(const closed_queue& queue) {
  const unsigned per_page = page_bytes / queue.type.record_bytes;
  return (queue.counter.records() + per_page - 1) / per_page;
}

}  // namespace cdp::detail
