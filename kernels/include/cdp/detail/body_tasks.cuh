// The path of `spawn` and `then`: into the calling warp, or into a queue.
#pragma once

#include <cdp/detail/append.cuh>
#include <cdp/detail/body.cuh>
#include <cdp/detail/resident.cuh>
#include <cdp/detail/share.cuh>

namespace cdp::detail {

template <class Body>
__device__ __forceinline__ queue_type body_queue_type(const origin& from, bool joins) {
  // A lambda nested in a host-written __device__ lambda cannot be a kernel's template argument,
  // but a local struct that names it can.
  struct tag {
    using type = Body;
  };
  queue_type type{};
  type.wide_kernel = reinterpret_cast<const void*>(&drain_wide<tag>);
  if constexpr (takes_context<Body>) {
    type.resident_kernel = reinterpret_cast<const void*>(&drain_resident<tag>);
  }
  type.first_call = from;
  type.record_bytes = sizeof(body_record<Body>);
  type.kind = task_kind::body;
  type.takes_context = takes_context<Body>;
  type.joins = joins;
  return type;
}

/// `count` is not 0. `Joins` is a template parameter so that lanes at the same instruction are
/// bound for the same direction as well as the same body type.
template <bool Joins, class Body>
__device__ __forceinline__ void enqueue_body(const task_site& site, u64 count, const Body& body,
                                             const origin& from) {
  queue_type type = body_queue_type<Body>(from, Joins);
  const bool is_resident_type = takes_context<Body> && site.resident_type == type.wide_kernel;
  const auto write = [&](const reservation& place, u64 missing_items) {
    if (place.record == nullptr) return;
    *static_cast<body_record<Body>*>(place.record) = {place.first_unit << slot_bits | missing_items,
                                                      body_words<Body>::of(body)};
  };

  constexpr unsigned bytes = sizeof(body_record<Body>);
  if (__builtin_expect(count < (is_resident_type ? u64{narrow_items} + 1 : tiled_from), 1)) {
    const auto items = static_cast<unsigned>(count);
    const reservation place = append<bytes>(site, type, items, is_resident_type);
    write(place, 0);
    if (is_resident_type) note_steps(site, Joins, place, items);
  } else {
    type.tiled = true;
    // A count beyond the limit is clamped to it, so that it faults and cannot wrap.
    const u64 tiles = min(((count - 1) >> tile_shift) + 1, unit_limit);
    write(append<bytes>(site, type, tiles), (tiles << tile_shift) - count);
  }
}

template <class Body>
__device__ __forceinline__ void fork_body(const task_site& site, u64 count, const Body& body,
                                          const origin& from) {
  if constexpr (takes_context<Body>) {
    // Its own forks and continuations belong to the next wave, so it cannot run in this one.
    if (count != 0) enqueue_body<false>(site, count, body, from);
  } else {
    const lane_group arrived{__activemask()};
    const bool is_short = count <= u64{shared_items_per_lane} * arrived.size();
    share(site, arrived.mask, is_short ? static_cast<unsigned>(count) : 0, body);
    // Second, so that warps reach the queue's counter at different times.
    if (!is_short) enqueue_body<false>(site, count, body, from);
  }
}

}  // namespace cdp::detail
