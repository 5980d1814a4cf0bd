// The path of `spawn` and `then`: into the calling warp, the crew's leader, or a queue.
#pragma once

#include <cdp/detail/queue/direct.cuh>
#include <cdp/detail/verbs/strict.cuh>
#include <cdp/detail/workers/body_tasks.cuh>
#include <cdp/detail/workers/share.cuh>

namespace cdp::detail {

/// `count` is not 0. `Joins` is a template parameter so that lanes at the same instruction are
/// bound for the same direction as well as the same body type.
template <bool Joins, class Body>
__device__ __forceinline__ void enqueue_body(const task_site& site, u64 count, const Body& body,
                                             const origin& from) {
  if (raise_any(site, from, check_captures(site, body))) return;
  auto type = body_queue_type<Body>(from, Joins);
  if (call_directly(site, type, count, body)) return;
  const unsigned turn_type = takes_context<Body> ? find_turn_type(site, type) : no_turn_type;
  const bool is_keyed = turn_type == no_turn_type;

  if (!rarely(count >= (is_keyed ? tiled_from : u64{max_narrow_items} + 1))) {
    const auto items = static_cast<unsigned>(count);
    const reservation place = append(site, type, items, turn_type);
    write_record(place, 0, body);
    if (!is_keyed) note_turn_call(site.run, place.queue, place.slot, place.first_unit, items, from);
  } else {
    type.tiled = true;
    const u64 tiles = tiles_for(count);
    const u64 missing = (0 - count) % wide_threads;
    write_record(append<append_mode::counted>(site, type, tile_sum::of(tiles, missing).word),
                 missing, body);
  }
}

template <class Body>
__device__ __forceinline__ void fork_body(const task_site& site, u64 count, const Body& body,
                                          const origin& from) {
  if constexpr (takes_context<Body>) {
    // Its own forks and continuations belong to the next wave, so it cannot run in this one.
    if (count != 0) enqueue_body<false>(site, count, body, from);
  } else {
    const lane_group arrived = lane_group::arrived();
    const bool is_short =
        count <= (may_run_at_once(site) ? shared_items_per_lane * arrived.size() : 0);
    share(site, arrived.mask, is_short ? static_cast<unsigned>(count) : 0, body);
    // Second, so that warps reach the queue's counter at different times.
    if (!is_short) enqueue_body<false>(site, count, body, from);
  }
}

}  // namespace cdp::detail
