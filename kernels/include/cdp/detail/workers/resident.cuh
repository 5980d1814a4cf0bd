// Narrow waves of one body type, run back to back by one cluster (one block before sm_90), with a
// barrier in place of each launch.
#pragma once

#include <cdp/detail/base/kernel_address.hpp>
#include <cdp/detail/queue/append.cuh>
#include <cdp/detail/workers/drain.cuh>

namespace cdp::detail {

constexpr unsigned resident_blocks = has_clusters ? resident_grid : 1;
constexpr unsigned max_resident_threads = resident_blocks == 1 ? 1024 : 512;

/// A wave of more items gains more from the whole GPU than a launch costs.
constexpr unsigned narrow_items = 2 * resident_blocks * max_resident_threads;
static_assert(narrow_items <= max_narrow_items);

/// Keeps `task_site::turn` from wrapping. The scheduler simply starts the kernel again.
constexpr unsigned max_resident_turns = 1U << 30;

/// Asking the host takes about as long as a turn.
constexpr unsigned turns_between_polls = 32;

/// The barrier empties the L1 cache, so this reloads what a turn will need of the library's own
/// data: a word from each of several sectors. It takes a real load; a prefetch stops at L2.
__device__ __forceinline__ unsigned warm_cache(run_state* run, unsigned pool_pages) {
  constexpr unsigned sector_words = 8;
  constexpr unsigned head_sectors = 8;  // The layout, and the start of the input.
  const unsigned sector = this_lane() % (head_sectors + 2 * resident_banks);
  return load_cached(sector < head_sectors
                         ? reinterpret_cast<unsigned*>(run) + std::size_t{sector} * sector_words
                         : page_table(run, keyed_queues + (sector - head_sectors), pool_pages));
}

/// For a record just appended to a resident queue: notes which slices of the next turn begin in it.
__device__ __forceinline__ void note_resident_call(const task_site& site, bool joins,
                                                   const reservation& place, unsigned count,
                                                   const origin& from) {
  const unsigned queue = resident_queue(site.turn, joins);
  if (place.slot == 0) site.run->resident.first_call(queue) = from;
  if (place.first_unit + count > max_narrow_items) return;  // The next wave will not be resident.
  std::uint16_t* owners = site.run->resident.slice_owners(queue);
  const auto first = static_cast<unsigned>(place.first_unit);
#pragma unroll 1
  for (unsigned slice = (first + warp_lanes - 1) / warp_lanes; slice * warp_lanes < first + count;
       ++slice) {
    owners[slice] = static_cast<std::uint16_t>(place.slot);
  }
}

__device__ __forceinline__ void clear_bank(run_state* run, unsigned turn) {
  run->queues.open[resident_queue(turn, false)].counter.clear();
  run->queues.open[resident_queue(turn, true)].counter.clear();
}

__device__ __forceinline__ void poll_for_cancel(const task_site& site) {
  if ((site.turn + 1) % turns_between_polls == 0 &&
      load_fresh(&site.run->layout.host->cancelled) != 0) {
    leave_resident(site);
  }
}

/// Ends the record of the last turn, and starts that of this one, whose queue is number `running`.
__device__ __forceinline__ trace_record* trace_turn(const task_site& site, trace_record* last,
                                                    unsigned running, const queue_view& queue) {
  const u64 now = gpu_clock();
  last->end = now;
  trace_record* traced = next_record(site.run->layout.trace);
  traced->kind = traced_kind::resident_turn;
  traced->start = now;
  traced->end = 0;
  traced->items = queue.items();
  traced->calls = queue.records();
  traced->joins = running == resident_queue(site.turn - 1, true);
  mark_call(traced, site.run->resident.first_call(running));
  return traced;
}

/// Leaves what the last turn appended as open queues, for the scheduler. For one thread.
__device__ __forceinline__ void hand_back(run_state* run, unsigned last_turn, u64 later_items) {
  for (unsigned side = 0; side < 2; ++side) {
    const bool joins = side == 1;
    const unsigned queue = resident_queue(last_turn, joins);
    queue_type& type = run->queues.open[queue].type;
    type = run->layout.stack[run->schedule.stack_size - 1].type;
    type.first_call = run->resident.first_call(queue);
    type.joins = joins;
    type.tiled = false;
  }
  for (unsigned later = 1; later < resident_banks; ++later) clear_bank(run, last_turn + later);
  run->schedule.totals.waves += last_turn;
  run->schedule.totals.resident_waves += last_turn;
  run->schedule.totals.items += later_items;
}

/// Runs a warp's slices of one turn. With `owners`, `first` is the record that holds its own slice.
template <class Body>
__device__ __forceinline__ void drain_turn(const task_site& site, const queue_view& queue,
                                           const std::uint16_t* owners, unsigned own_slice,
                                           unsigned first) {
  const unsigned stride = resident_blocks * blockDim.x;
  const auto items = static_cast<unsigned>(queue.items());
  for (unsigned begin = own_slice * warp_lanes; begin < items; begin += stride) {
    if (!warp_is_whole()) break;
    if (owners == nullptr) {
      first = record_near<Body>(site.run, queue, begin);
    } else if (begin >= stride) {
      first = owners[begin / warp_lanes];
    }
    drain_items<Body>(site, queue, first, begin, min_of(items - begin, warp_lanes), warp_lanes);
  }
}

/// `Tag::type` is the body; see `body_queue_type`.
///
/// Turn t appends to bank t, reads bank t - 1, and clears bank t + 1, so one barrier a turn is
/// enough: what decides the next turn no longer changes once a thread is past the barrier, and all
/// threads decide alike.
///
/// No launch bounds: they would spill a heavy body, or fail to link against one. The scheduler
/// asks how many threads the kernel can have.
template <class Tag>
__global__ void CDP_DETAIL_CLUSTER_OF(resident_grid)
    drain_resident(const drain_parameters parameters) {
  if (resident_blocks == 1 && blockIdx.x != 0) return;
  using body = typename Tag::type;
  run_state* run = parameters.run;
  // All that a turn needs besides its items falls to the thread that is least likely to have one.
  // The others pass it with a single branch.
  const bool keeps_books =
      blockIdx.x * blockDim.x + threadIdx.x == resident_blocks * blockDim.x - 1;
  const unsigned pool_pages = run->layout.pool_pages;

  // Neighbouring slices go to different blocks, so that a small wave uses every multiprocessor.
  const unsigned own_slice =
      full_warp().from_lane(threadIdx.x / warp_lanes, 0) * resident_blocks + blockIdx.x;

  // Strict mode has no resident waves, so its code is left out.
  task_site site{run, {parameters.mode.engine, false}, 0, kernel_address(&drain_wide<Tag>)};
  queue_view queue = parameters.queue;
  const std::uint16_t* owners = nullptr;  // The scheduler's queue has none.
  unsigned first = 0;
  u64 later_items = 0;
  unsigned next = 0;
  trace_record* traced = parameters.traced;
  if (keeps_books && traced != nullptr) mark_start<body>(traced);
  for (;; ++site.turn) {
    if (keeps_books) {
      clear_bank(run, site.turn + 1);
      if (site.turn != 0) {
        later_items += queue.items();
        if (traced != nullptr) traced = trace_turn(site, traced, next, queue);
      }
      poll_for_cancel(site);
    }

    drain_turn<body>(site, queue, owners, own_slice, first);
    cluster_barrier();

    // A turn's time is its chain of dependent trips to L2. These loads make one trip together.
    const unsigned forks = resident_queue(site.turn, false);
    const unsigned joins = resident_queue(site.turn, true);
    const queue_counter forked = run->queues.open[forks].counter;
    const queue_counter joined = run->queues.open[joins].counter;
    const unsigned first_forked = run->resident.slice_owners(forks)[own_slice];
    const unsigned first_joined = run->resident.slice_owners(joins)[own_slice];
    const unsigned early_loads = first_forked ^ first_joined ^ warm_cache(run, pool_pages);
    // The compiler would drop those loads, or put them off, if the branch below did not seem to
    // depend on them.
    const unsigned must_leave =
        run->resident.must_leave(site.turn) | (early_loads & parameters.zero);

    next = !joined.is_empty() ? joins : forks;
    queue = {page_table(run, next, pool_pages), forked.or_else(joined), 0};
    owners = run->resident.slice_owners(next);
    first = !joined.is_empty() ? first_joined : first_forked;
    // With both forks and continuations, the continuations must wait on the scheduler's stack.
    if (must_leave != 0 || forked.is_empty() == joined.is_empty() || queue.items() > narrow_items ||
        site.turn == parameters.last_turn) {
      break;
    }
  }

  if (!keeps_books) return;
  if (traced != nullptr) traced->end = gpu_clock();
  hand_back(run, site.turn, later_items);
}

}  // namespace cdp::detail
