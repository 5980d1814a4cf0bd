// What the blocks of the crew tell each other, through global memory.
#pragma once

#include <cdp/detail/state/jobs.hpp>

namespace cdp::detail {

/// Blocks enrol here, and the leader numbers its posts here, so one atomic tells each of the other.
struct crew_gate {
  static constexpr u64 one_post = u64{1} << 2;
  static constexpr u64 one_block = u64{1} << 48;
  static constexpr u64 closed = 1;  // An idle worker has left, so no later post may count on any.
  static constexpr u64 dismissed = 2;  // By the leader.
  u64 word;

  [[nodiscard]] __device__ static crew_gate after(unsigned posts) { return {posts * one_post}; }
  [[nodiscard]] __device__ unsigned posts() const { return static_cast<unsigned>(word / one_post); }
  [[nodiscard]] __device__ unsigned blocks() const { return word / one_block; }
  [[nodiscard]] __device__ bool is_open() const { return (word & (closed | dismissed)) == 0; }
  [[nodiscard]] __device__ bool is_dismissed() const { return (word & dismissed) != 0; }
};

/// Four bytes of an order, with the number of their post.
struct posted_word {
  u64 word;

  [[nodiscard]] __device__ static posted_word of(unsigned post, unsigned value) {
    return {u64{post} << 32 | value};
  }
  [[nodiscard]] __device__ unsigned post() const { return word >> 32; }
  [[nodiscard]] __device__ unsigned value() const { return static_cast<unsigned>(word); }
  [[nodiscard]] __device__ bool is_after(unsigned last) const {
    return static_cast<int>(post() - last) > 0;
  }
};

/// How many have finished, and how many of those need the scheduler.
struct arrivals {
  u64 word;

  [[nodiscard]] __device__ static arrivals one(bool needs_scheduler) {
    return {1 + (needs_scheduler ? u64{1} << 32 : 0)};
  }
  [[nodiscard]] __device__ unsigned count() const { return static_cast<unsigned>(word); }
  [[nodiscard]] __device__ bool needs_scheduler() const { return word >> 32 != 0; }
};

constexpr unsigned order_words = sizeof(crew_order) / sizeof(unsigned);

/// The most items of one turn.
constexpr unsigned max_narrow_items = 8192;

/// A body type and a direction, or with 0 none.
struct turn_key {
  static constexpr unsigned size_shift = 54;
  u64 word;

  [[nodiscard]] __device__ static turn_key of(const queue_type& type) {
    return {u64{type.record_bytes} << size_shift | reinterpret_cast<u64>(type.kernel) << 1 |
            (type.joins ? 1U : 0U)};
  }
  [[nodiscard]] __device__ unsigned record_bytes() const { return word >> size_shift; }
};

/// What one turn counts. Three are in use at once: one is read, one filled and one cleared.
struct turn_bank {
  alignas(128) arrivals arrived;
  alignas(128) queue_counter counters[turn_types];
};

constexpr unsigned turn_banks = 4;

/// The open queue that `turn` fills with records of type number `type`.
__device__ __forceinline__ unsigned turn_queue(unsigned turn, unsigned type) {
  return keyed_queues + turn % 2 * turn_types + type;
}

struct turn_state {
  turn_bank banks[turn_banks];
  alignas(128) turn_key keys[turn_types];
  crew_drain drains[turn_types];

  /// The record that holds the first item of each slice: it saves readers a search.
  alignas(128) std::uint16_t slice_owners[2 * turn_types][max_narrow_items / 32];
  alignas(128) origin first_calls[2 * turn_types];
};

/// Room for the tiles' results of the reductions that one wave calls directly.
constexpr unsigned result_words_per_wave = 512;

/// How a program's leader, which cannot hand over, learns of the grids that it has launched.
struct program_signals {
  u64 workers_sent;  // Blocks, since the workspace was cleared,
  u64 workers_gone;  // as is this.
  unsigned child_has_started;
};

struct crew_state {
  alignas(128) crew_gate gate;
  alignas(128) posted_word post[order_words];
  alignas(128) arrivals reports;
  alignas(128) unsigned is_broken;  // A fault has ended a thread, so a report may never come.
  program_signals program;
  turn_state turns;
  alignas(128) unsigned results[2 * result_words_per_wave];  // Waves take turns with its halves.
};

}  // namespace cdp::detail
