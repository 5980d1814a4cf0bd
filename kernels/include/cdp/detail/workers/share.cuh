// Short loops, run at once by the lanes that spawned them: cheaper than a record and a drain.
#pragma once

#include <cdp/detail/base/lanes.cuh>
#include <cdp/detail/queue/records.cuh>
#include <cdp/detail/workers/body.cuh>

namespace cdp::detail {

/// A loop is shared if it has at most this many items for each lane that arrived.
constexpr unsigned shared_items_per_lane = 8;

template <class Body>
__device__ __forceinline__ body_words<Body> shuffle_body(lane_group group, body_words<Body> body,
                                                         unsigned lane) {
#pragma unroll
  for (unsigned& word : body.word) word = group.from_lane(word, lane);
  return body;
}

/// Lays the lanes' loops end to end, and walks them a slice at a time, one item for each lane.
/// With `WholeWarp` the mask is a constant, which makes every collective a single instruction.
template <bool WholeWarp, class Body>
__device__ __forceinline__ void share_loops(const task_site& site, unsigned mask, unsigned count,
                                            body_words<Body> body) {
  const lane_group group = WholeWarp ? full_warp() : lane_group{mask}.across_yields();
  const unsigned owners = group.ballot(count != 0);
  if (owners == 0) return;

  constexpr unsigned never = 1U << 31;
  const unsigned rank = WholeWarp ? this_lane() : group.rank();
  const unsigned end = group.inclusive_sum(count);
  const unsigned total = group.from_last(end);
  unsigned start = count != 0 ? end - count : never;
  if (WholeWarp && owners != whole_warp) {
    // Moving loop k to lane k saves looking for its owner for every slice.
    const unsigned owner = nth_set_bit(owners, rank);
    body = shuffle_body(group, body, owner);
    start = group.from_lane(start, owner);
    if (rank >= static_cast<unsigned>(__popc(owners))) start = never;
  }

  // An item may run on any lane, and must see what its own lane wrote before the call.
  group.sync();
  unsigned begun = 0;
#pragma unroll 1
  for (unsigned base = 0; base < total; base += group.size()) {
    const unsigned starts = group.starts_in_slice(start - base);
    const unsigned loop = begun + count_through(starts, rank) - 1;
    begun += __popc(starts);
    const unsigned owner = WholeWarp ? loop : nth_set_bit(owners, loop);
    const body_words<Body> borrowed = shuffle_body(group, body, owner);
    const unsigned item = base + rank - group.from_lane(start, owner);
    if (base + rank < total) call_body(borrowed.value(), site, item);
  }
  group.sync();
}

/// Runs `count` items of each lane's `body`. Lanes with a count of zero still help.
template <class Body>
__device__ __forceinline__ void share(const task_site& site, unsigned mask, unsigned count,
                                      const Body& body) {
  if (mask == whole_warp) {
    share_loops<true>(site, mask, count, body_words<Body>::of(body));
  } else {
    share_loops<false>(site, mask, count, body_words<Body>::of(body));
  }
}

}  // namespace cdp::detail
