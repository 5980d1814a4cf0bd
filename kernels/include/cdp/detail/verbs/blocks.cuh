// The path of `spawn_blocks` and `then_blocks`.
#pragma once

#include <cdp/detail/queue/held_fork.cuh>
#include <cdp/detail/verbs/strict.cuh>
#include <cdp/detail/workers/block_tasks.cuh>

namespace cdp::detail {

template <bool Joins, unsigned Threads, class Body>
__device__ __forceinline__ void enqueue_blocks(const task_site& site, u64 count, const Body& body,
                                               std::size_t shared_bytes, const origin& from) {
  check_block_threads<Threads>();
  check_body<Body>();
  if (count == 0) return;
  problem found = check_captures(site, body);
  if (shared_bytes > max_block_shared_bytes) found = {cause::too_much_block_shared, shared_bytes};
  if (count >= unit_limit) found = {cause::too_many_blocks, count};
  if (raise_any(site, from, found)) return;

  struct tag {
    using type = Body;
  };
  queue_type type{};
  type.kernel = kernel_address(&drain_blocks<tag, Threads>);
  type.first_call = from;
  type.record_bytes = sizeof(body_record<Body>);
  type.block_threads = Threads;
  type.kind = task_kind::blocks;
  type.takes_context = takes_context<Body>;
  type.joins = Joins;
  if constexpr (!Joins && !takes_context<Body>) {
    if (shared_bytes == 0 && hold_fork(site, type, count, body)) return;
  }
  const reservation place = append(site, type, count);
  if (place.record == nullptr) return;
  write_record(place, 0, body);
  unsigned& most = site.run->queues.open[place.queue].greatest_need;
  if (shared_bytes != 0 && shared_bytes > load_fresh(&most)) {
    atomicMax(&most, static_cast<unsigned>(shared_bytes));
  }
}

}  // namespace cdp::detail
