// The queues that stay open while the crew takes turns; see scheduler/turns.cuh.
#pragma once

#include <cdp/detail/base/lanes.cuh>
#include <cdp/detail/state/run_state.hpp>

namespace cdp::detail {

constexpr unsigned no_turn_type = ~0U;

__device__ __forceinline__ turn_bank& bank_of(run_state* run, unsigned turn) {
  return run->crew.turns.banks[turn % turn_banks];
}

__device__ __forceinline__ std::uint16_t* slice_owners_of(run_state* run, unsigned queue) {
  return run->crew.turns.slice_owners[queue - keyed_queues];
}

__device__ __forceinline__ origin& first_call_of(run_state* run, unsigned queue) {
  return run->crew.turns.first_calls[queue - keyed_queues];
}

/// The number that the running turn has for `type`, if any.
__device__ __forceinline__ unsigned find_turn_type(const task_site& site, const queue_type& type) {
  unsigned found = no_turn_type;
  if (!site.in_crew()) return found;
#pragma unroll
  for (unsigned i = 0; i < turn_types; ++i) {
    if (site.desk().keys[i].word == turn_key::of(type).word) found = i;
  }
  return found;
}

/// For a record just appended to a turn's queue: notes which slices of the next turn begin in it.
__device__ __forceinline__ void note_turn_call(run_state* run, unsigned queue, unsigned slot,
                                               u64 first_item, unsigned count, const origin& from) {
  if (slot == 0) first_call_of(run, queue) = from;
  if (first_item + count > max_narrow_items) return;  // No turn will follow.
  std::uint16_t* owners = slice_owners_of(run, queue);
  const auto first = static_cast<unsigned>(first_item);
#pragma unroll 1
  for (unsigned slice = (first + warp_lanes - 1) / warp_lanes; slice * warp_lanes < first + count;
       ++slice) {
    owners[slice] = static_cast<std::uint16_t>(slot);
  }
}

}  // namespace cdp::detail
