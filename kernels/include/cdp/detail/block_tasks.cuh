// The path of `spawn_blocks` and `then_blocks`: a queue whose items are whole blocks.
#pragma once

#include <cdp/detail/body_tasks.cuh>
#include <cdp/detail/min_max.hpp>

namespace cdp::detail {

/// What a kernel may have unless the host opts in, which it cannot do for the library's kernels.
constexpr std::size_t max_block_shared_bytes = std::size_t{48} << 10;

/// Blocks of one launch. A block runs a single item, so that threads may leave a body early and
/// the rest still meet at its barriers.
constexpr u64 max_grid_blocks = u64{1} << 30;

template <unsigned Threads>
__host__ __device__ constexpr void check_block_threads() {
  static_assert(
      Threads >= 1 && Threads <= 1024,
      "cdpkit: a block must have from 1 to 1024 threads; give each thread several items.");
}

/// `Tag::type` is the body; see `body_queue_type`.
template <class Tag, unsigned Threads>
__global__ void __launch_bounds__(Threads) drain_blocks(const drain_parameters parameters) {
  using body = typename Tag::type;
  run_state* run = parameters.run;
  const queue_view& queue = parameters.queue;
  if (parameters.traced != nullptr && blockIdx.x == 0 && threadIdx.x == 0) {
    mark_start<body>(parameters.traced);
  }
  unsigned block = blockIdx.x;
  if (parameters.mode.strict) {
    block = pair_shuffle{parameters.order.count, parameters.order.key}(block);
    if (block == parameters.order.count) return;
  }
  const u64 item = parameters.first + block;

  // Every record has an item, which bounds the search, and ends it where each has just one.
  const u64 spare = queue.items() - queue.records();
  auto low = static_cast<unsigned>(item > spare ? item - spare : 0);
  auto high = static_cast<unsigned>(min_of(item, u64{queue.records() - 1}));
#pragma unroll 1
  while (low < high) {
    const unsigned middle = high - (high - low) / 2;
    if (queue.first_item_of<body>(run, middle) <= item) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  const body_record<body> record = queue.record<body>(run, low);
  record.body(parameters.site(), item - queue.first_item(record.header));
}

template <bool Joins, unsigned Threads, class Body>
__device__ __forceinline__ void enqueue_blocks(const task_site& site, u64 count, const Body& body,
                                               std::size_t shared_bytes, const origin& from) {
  check_block_threads<Threads>();
  check_body<Body>();
  if (count == 0) return;
  problem found = check_captures(site, body);
  if (shared_bytes > max_block_shared_bytes) found = {cause::too_much_block_shared, shared_bytes};
  if (count >= unit_limit) found = {cause::too_many_blocks, count};
  if (refused(site, from, found)) return;

  struct tag {
    using type = Body;
  };
  queue_type type{};
  type.wide_kernel = reinterpret_cast<const void*>(&drain_blocks<tag, Threads>);
  type.first_call = from;
  type.record_bytes = sizeof(body_record<Body>);
  type.threads = Threads;
  type.kind = task_kind::blocks;
  type.takes_context = takes_context<Body>;
  type.joins = Joins;
  const reservation place = append<sizeof(body_record<Body>)>(site, type, count);
  if (place.record == nullptr) return;
  write_record(place, 0, body);
  // The blocks of a queue are one grid, so all get as much as the greediest asks for.
  unsigned& most = site.run->queues[place.queue].demand;
  if (shared_bytes != 0 && shared_bytes > load_fresh(&most)) {
    atomicMax(&most, static_cast<unsigned>(shared_bytes));
  }
}

}  // namespace cdp::detail
