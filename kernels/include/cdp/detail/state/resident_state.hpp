// What the turns of a resident kernel pass on. Each has a *bank*: a fork queue and a join queue.
#pragma once

#include <cdp/detail/state/queue_state.hpp>

namespace cdp::detail {

/// The scheduler and a body may be built for different architectures, so the scheduler always
/// launches a cluster's worth of blocks, and the resident kernel decides how many of them stay.
constexpr unsigned resident_grid = 8;

// The most items that a resident kernel runs in one turn, on any architecture.
constexpr unsigned max_narrow_items = 8192;

__device__ __forceinline__ unsigned resident_queue(unsigned turn, bool joins) {
  return keyed_queues + 2 * (turn % resident_banks) + (joins ? 1 : 0);
}

class resident_state {
 public:
  /// Not 0 if the kernel must hand back to the scheduler after `turn`.
  __device__ __forceinline__ unsigned& must_leave(unsigned turn) {
    return must_leave_[turn % resident_banks];
  }

  /// The record that holds the first item of each slice of 32: it saves readers a search.
  __device__ __forceinline__ std::uint16_t* slice_owners(unsigned queue) {
    return slice_owners_[queue - keyed_queues];
  }

  /// Not in the queue's type: a store beside a counter would hold up every turn's appends.
  __device__ __forceinline__ origin& first_call(unsigned queue) {
    return first_calls_[queue - keyed_queues];
  }

 private:
  alignas(128) unsigned must_leave_[resident_banks];
  alignas(128) std::uint16_t slice_owners_[2 * resident_banks][max_narrow_items / 32];
  alignas(128) origin first_calls_[2 * resident_banks];
};

}  // namespace cdp::detail
