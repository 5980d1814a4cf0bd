// Finding the open queue of a type, or claiming one for it.
#pragma once

#include <cdp/detail/base/lanes.cuh>
#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/report/raise.cuh>

namespace cdp::detail {

constexpr unsigned no_queue = ~0U;

/// For the scheduler alone, after the wave. The fences order nothing that matters: they stop the
/// compiler from holding all of `type` in registers at once, which would cost every caller.
template <class Type>
__device__ __forceinline__ void store_type(queue_type& stored, const Type& type) {
  stored.drain = Type::load_drain();
  fence_block();
  stored.kernel = type.kernel;
  fence_block();
  stored.first_call.file = type.first_call.file;
  fence_block();
  stored.first_call.line = type.first_call.line;
  fence_block();
  stored.first_call.called = type.first_call.called;
  fence_block();
  constexpr std::size_t rest = offsetof(queue_type, record_bytes);
  memcpy(reinterpret_cast<char*>(&stored) + rest, reinterpret_cast<const char*>(&type) + rest,
         sizeof stored - rest);
}

/// The key that owns `queue`, which becomes that of `type` if it had none.
template <class Type>
__device__ __forceinline__ u64 claim_queue(run_state* run, unsigned queue, const Type& type) {
  u64 owner = load_fresh(&run->queues.keys[queue]);
  if (owner == 0) {
    // Thousands of warps may arrive at once, so one lane of each tries, and the rest read again.
    if (lane_group::arrived().is_last() &&
        atomicCAS(&run->queues.keys[queue], 0, type.key()) == 0) {
      store_type(run->queues.open[queue].type, type);
      owner = type.key();
    }
  } else {
    // Drops the stale key from this multiprocessor's cache, so that its next callers find this one.
    fence_gpu();
  }
  return owner;
}

template <class Type>
__device__ __forceinline__ unsigned find_queue(const task_site& site, const Type& type) {
  call_scheduler(site);  // Only the scheduler can start what a keyed queue holds.
  const u64 key = type.key();
  const auto home = static_cast<unsigned>(key * 0x9e3779b97f4a7c15ULL >> (64 - keyed_queue_bits));
  unsigned queue = home;
  for (;;) {
    u64 owner = load_cached(&site.run->queues.keys[queue]);
    if (owner == 0) owner = claim_queue(site.run, queue, type);
    if (owner == key) return queue;
    if (owner == 0) continue;
    queue = (queue + 1) % keyed_queues;
    if (queue == home) return no_queue;
  }
}

}  // namespace cdp::detail
