// The last checks of a call that is too long for its warp, and the queueing of its tiles.
#pragma once

#include <cdp/detail/queue/direct.cuh>
#include <cdp/detail/verbs/checks.cuh>
#include <cdp/detail/verbs/strict.cuh>
#include <cdp/detail/workers/body_tasks.cuh>

namespace cdp::detail {

/// False after a fault.
template <class... Parts>
__device__ __forceinline__ bool may_start(const task_site& site, const origin& from, u64 count,
                                          const Parts&... parts) {
  problem found;
  ((found = found.what == cause::none ? check_captures(site, parts) : found), ...);
  if (count >= max_items) found = {cause::too_many_items, count};
  return !raise_any(site, from, found);
}

template <bool Joins = false, class Body>
__device__ __forceinline__ void enqueue_tiles(const task_site& site, task_kind kind, u64 items,
                                              const Body& body, const origin& from) {
  auto type = body_queue_type<Body>(from, Joins);
  type.kind = kind;
  if (!call_directly(site, type, items, body)) enqueue_mixed(site, type, items, body);
}

}  // namespace cdp::detail
