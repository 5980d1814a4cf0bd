// The packed words of a queue. Its *units* are items, or in a queue of long calls tiles of items.
#pragma once

#include <cdp/detail/base/integers.hpp>

namespace cdp::detail {

constexpr unsigned slot_bits = 26;
constexpr u64 slot_mask = (1ULL << slot_bits) - 1;
constexpr u64 unit_limit = 1ULL << (64 - slot_bits);

// Calls of `tiled_from` items or more go to a second queue, which counts in tiles. Even a full
// queue of smaller calls then fits the unit field.
constexpr u64 tiled_from = 1024;
static_assert(tiled_from << slot_bits <= unit_limit);
constexpr unsigned tile_shift = 8;
constexpr u64 max_items = unit_limit << tile_shift;

/// Records in the low bits and units in the high bits, so one add yields a record's slot and its
/// first unit, and the queue stays sorted.
struct queue_counter {
  u64 word;

  [[nodiscard]] __host__ __device__ static queue_counter of(u64 units, unsigned records) {
    return {(units << slot_bits) + records};
  }
  [[nodiscard]] __host__ __device__ unsigned records() const { return word & slot_mask; }
  [[nodiscard]] __host__ __device__ u64 units() const { return word >> slot_bits; }
  [[nodiscard]] __host__ __device__ bool is_empty() const { return word == 0; }
  __host__ __device__ void clear() { word = 0; }
};

/// A record's first unit, and how many items of its last tile the call does not have. Its length is
/// the distance to the next record.
struct record_header {
  u64 word;

  [[nodiscard]] __host__ __device__ static record_header of(u64 first_unit, u64 missing_items) {
    return {first_unit << slot_bits | missing_items};
  }
  /// Only its `first_unit` has a meaning: where the queue's last record ends.
  [[nodiscard]] __host__ __device__ static record_header after(queue_counter counter) {
    return {counter.word};
  }
  [[nodiscard]] __host__ __device__ u64 first_unit() const { return word >> slot_bits; }
  [[nodiscard]] __host__ __device__ unsigned missing_items() const { return word & slot_mask; }
};

/// Tiles, with the items that the last one lacks in the high bits, so that one sum over a warp adds
/// up both.
struct tile_sum {
  static constexpr unsigned missing_shift = 48;
  static_assert(unit_limit * 32 < u64{1} << missing_shift);
  u64 word;

  [[nodiscard]] __host__ __device__ static tile_sum of(u64 tiles, u64 missing_items) {
    return {missing_items << missing_shift | tiles};
  }
  [[nodiscard]] __host__ __device__ u64 tiles() const { return word % (u64{1} << missing_shift); }
  [[nodiscard]] __host__ __device__ u64 missing_items() const { return word >> missing_shift; }
};

}  // namespace cdp::detail
