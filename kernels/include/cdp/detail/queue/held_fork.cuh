// A root step holds back its first fork of block tasks, if they take no context. If that stays its
// only fork, the root launches it as it ends, and the crew starts after it. A leader would need a
// second launch to learn of its end.
#pragma once

#include <cdp/detail/queue/append.cuh>

namespace cdp::detail {

/// A local of the root. So where a step has no such fork, the compiler drops the code for it.
struct held_fork {
  const unsigned* cancel;  // The host's flag. Null if the root may not launch.
  unsigned blocks;         // 0 if none is held.
  unsigned cancelled;
  u64 next_poll;
  queue_type type;
};

/// False if the call must be queued instead. `blocks` is not 0.
template <class Body>
__device__ __forceinline__ bool hold_fork([[maybe_unused]] const task_site& site,
                                          [[maybe_unused]] const queue_type& type,
                                          [[maybe_unused]] u64 blocks,
                                          [[maybe_unused]] const Body& body) {
  if constexpr (sizeof(body_record<Body>) <= sizeof(held_queue::record)) {
    if (site.place != task_place::root_step) return false;
    held_fork& held = *static_cast<held_fork*>(site.own);
    if (held.cancel == nullptr || held.blocks != 0 || blocks > max_grid_blocks) return false;
    // The host answers while the step goes on.
    held.cancelled = load_fresh(held.cancel);
    held.next_poll = gpu_clock() + poll_interval_ns;
    held.blocks = static_cast<unsigned>(blocks);
    held.type = type;
    write_record({site.run->held.record, 0, 0, 0}, 0, body);
    return true;
  } else {
    return false;
  }
}

/// Queues it after all.
__device__ __forceinline__ void queue_held_fork(const task_site& site, const held_fork& held) {
  const reservation place = append(site, held.type, u64{held.blocks});
  if (place.record == nullptr) return;
  copy_aligned(place.record, site.run->held.record, held.type.record_bytes);
  *static_cast<record_header*>(place.record) = record_header::of(place.first_unit, 0);
}

}  // namespace cdp::detail
