// The path of `spawn` and `then`: into the calling warp, or into a queue.
#pragma once

#include <cdp/detail/append.cuh>
#include <cdp/detail/body.cuh>
#include <cdp/detail/checks.cuh>
#include <cdp/detail/min_max.hpp>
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

template <class Body>
__device__ __forceinline__ void write_record(const reservation& place, u64 missing_items,
                                             const Body& body) {
  if (place.record == nullptr) return;
  *static_cast<body_record<Body>*>(place.record) = {place.first_unit << slot_bits | missing_items,
                                                    body_words<Body>::of(body)};
}

/// A count beyond the limit is clamped to it, so that it faults and cannot wrap.
__device__ __forceinline__ u64 tiles_for(u64 count) {
  return min_of(((count - 1) >> tile_shift) + 1, unit_limit);
}

/// With -G, padding holds whatever was on the stack, which is often a stack address. So only
/// bodies without any are searched there, and those with references, which are not standard-layout.
template <class Body>
constexpr bool can_search_captures =
#if defined(__CUDACC_DEBUG__)
    (std::has_unique_object_representations_v<Body> || !std::is_standard_layout_v<Body>) &&
#endif
    alignof(Body) >= alignof(void*);

/// In strict mode: any word of `body` that is an address that will be dead by the time it runs.
template <class Body>
__device__ __forceinline__ problem check_captures([[maybe_unused]] const task_site& site,
                                                  [[maybe_unused]] const Body& body) {
  problem found;
  if constexpr (can_search_captures<Body>) {
    if (!site.mode.strict) return found;
    const body_words<Body> words = body_words<Body>::of(body);
#pragma unroll
    for (unsigned i = 0; i < body_words<Body>::count; i += 2) {
      const cause space = dead_space(words.word[i] | u64{words.word[i + 1]} << 32);
      if (space != cause::none) found = {space, i * sizeof(unsigned)};
    }
  }
  return found;
}

/// For the library's own bodies, whose lanes may differ in engine. `count` is not 0.
template <class Body>
__device__ __forceinline__ reservation enqueue_mixed(const task_site& site, queue_type type,
                                                     u64 count, const Body& body) {
  type.tiled = count >= tiled_from;
  const u64 units = type.tiled ? tiles_for(count) : count;
  const reservation place =
      append<sizeof(body_record<Body>), append_mode::mixed>(site, type, units);
  write_record(place, type.tiled ? (units << tile_shift) - count : 0, body);
  return place;
}

/// `count` is not 0. `Joins` is a template parameter so that lanes at the same instruction are
/// bound for the same direction as well as the same body type.
template <bool Joins, class Body>
__device__ __forceinline__ void enqueue_body(const task_site& site, u64 count, const Body& body,
                                             const origin& from) {
  if (refused(site, from, check_captures(site, body))) return;
  queue_type type = body_queue_type<Body>(from, Joins);
  const bool is_resident_type = takes_context<Body> && site.resident_type == type.wide_kernel;

  constexpr unsigned bytes = sizeof(body_record<Body>);
  if (__builtin_expect(count < (is_resident_type ? u64{narrow_items} + 1 : tiled_from), 1)) {
    const auto items = static_cast<unsigned>(count);
    const reservation place = append<bytes>(site, type, items, is_resident_type);
    write_record(place, 0, body);
    if (is_resident_type) note_resident_call(site, Joins, place, items, from);
  } else {
    type.tiled = true;
    const u64 tiles = tiles_for(count);
    const u64 missing = (0 - count) % wide_threads;
    write_record(append<bytes, append_mode::counted>(site, type, missing << missing_shift | tiles),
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
    const lane_group arrived{__activemask()};
    const bool is_short = count <= (site.mode.strict ? 0 : shared_items_per_lane * arrived.size());
    share(site, arrived.mask, is_short ? static_cast<unsigned>(count) : 0, body);
    // Second, so that warps reach the queue's counter at different times.
    if (!is_short) enqueue_body<false>(site, count, body, from);
  }
}

}  // namespace cdp::detail
