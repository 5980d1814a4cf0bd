// Appending a record to one of the running wave's queues, with one atomic for each warp.
#pragma once

#include <cdp/detail/memory/pages.cuh>
#include <cdp/detail/queue/find.cuh>
#include <cdp/detail/queue/records.cuh>
#include <cdp/detail/queue/turn_queues.cuh>

namespace cdp::detail {

struct reservation {
  void* record;  // Null after a fault.
  unsigned queue;
  unsigned slot;
  u64 first_unit;
};

enum class append_mode : std::uint8_t {
  plain,    // Lanes that are at this instruction together are bound for the same queue.
  counted,  // The same, and the units are the word of a `tile_sum`.
  mixed,    // They may be bound for different queues.
};

__device__ __forceinline__ problem append_problem(const run_state* run, cause failure) {
  return {failure, failure == cause::workspace_full ? run->schedule.stack_size : 0};
}

__device__ __forceinline__ queue_counter& counter_of(const task_site& site, unsigned queue,
                                                     unsigned turn_type) {
  return turn_type == no_turn_type ? site.run->queues.open[queue].counter
                                   : bank_of(site.run, site.turn).counters[turn_type];
}

/// Adds a record for each lane of `group`, and returns the counter as it was. `through` becomes the
/// units of this lane and those below it.
template <append_mode Mode, class Units>
__device__ __forceinline__ queue_counter add_to_counter(const task_site& site, lane_group group,
                                                        unsigned queue, unsigned turn_type,
                                                        Units units, Units& through) {
  u64* counter = &counter_of(site, queue, turn_type).word;
  if constexpr (Mode == append_mode::plain && sizeof(Units) == sizeof(unsigned)) {
    // The crew has registers to spare, and no time: it scans while the add is on its way.
    if (site.in_crew()) {
      const queue_counter added = queue_counter::of(group.sum(units), group.size());
      const lane_group same = group.across_yields();
      u64 before = 0;
      if (same.is_last()) before = atomicAdd(counter, added.word);
      through = same.inclusive_sum(units);
      return {same.from_last(before)};
    }
  }
  through = group.inclusive_sum(units);
  return {group.ask_last<u64>([&] {
    if constexpr (Mode == append_mode::counted) {
      const u64 missing = tile_sum{through}.missing_items();
      if (missing != 0) add_without_result(&site.run->queues.missing_items[queue], missing);
    }
    // The missing items are shifted out.
    return atomicAdd(counter, queue_counter::of(through, group.size()).word);
  })};
}

/// Reserves a record of `units` units. With a `turn_type`, it is in the turn's queue for that.
template <append_mode Mode = append_mode::plain, class Type, class Units>
__device__ __forceinline__ reservation append(const task_site& site, const Type& type, Units units,
                                              unsigned turn_type = no_turn_type) {
  const unsigned record_bytes = type.record_bytes;
  const unsigned records_per_page = page_bytes / record_bytes;
  run_state* run = site.run;
  const unsigned queue =
      turn_type == no_turn_type ? find_queue(site, type) : turn_queue(site.turn, turn_type);

  reservation result{};
  cause failure = cause::too_many_queues;
  if (queue != no_queue) {
    // Taken after the search's branches: across one, the compiler would test at each shuffle that
    // the group is still together, which takes longer than the shuffle.
    const lane_group group =
        Mode == append_mode::mixed ? lane_group::arrived_with(queue) : lane_group::arrived();
    Units through = 0;
    const queue_counter before =
        add_to_counter<Mode>(site, group, queue, turn_type, units, through);
    if constexpr (Mode == append_mode::counted) {
      through = tile_sum{through}.tiles();
      units = tile_sum{units}.tiles();
    }
    const unsigned slot = before.records() + group.rank();
    const u64 end_unit = before.units() + through;
    result.queue = queue;
    result.slot = slot;
    result.first_unit = end_unit - units;

    // Others wait for this page, so it is mapped even by a thread that is about to fault.
    map_page_for(run, queue, slot, records_per_page);

    if (slot >= slot_mask) {
      failure = cause::too_many_records;
    } else if (end_unit >= unit_limit) {
      failure = type.block_threads != 0 ? cause::too_many_blocks : cause::too_many_items;
    } else {
      failure = cause::workspace_full;
      const unsigned page = await_page(run, queue, slot / records_per_page);
      if (page != no_page) {
        result.record =
            cell_address(run, page) + std::size_t{slot % records_per_page} * record_bytes;
      }
    }
  }
  if (result.record == nullptr) raise(site, type.first_call, append_problem(run, failure));
  return result;
}

template <class Body>
__device__ __forceinline__ void write_record(const reservation& place, u64 missing_items,
                                             const Body& body) {
  if (place.record == nullptr) return;
  *static_cast<body_record<Body>*>(place.record) = {
      record_header::of(place.first_unit, missing_items), body_words<Body>::of(body)};
}

/// A count beyond the limit is clamped to it, so that it faults and cannot wrap.
__device__ __forceinline__ u64 tiles_for(u64 count) {
  return min_of(((count - 1) >> tile_shift) + 1, unit_limit);
}

/// For the library's own bodies, whose lanes may differ in engine. `count` is not 0.
template <class Type, class Body>
__device__ __forceinline__ reservation enqueue_mixed(const task_site& site, Type type, u64 count,
                                                     const Body& body) {
  type.tiled = count >= tiled_from;
  const u64 units = type.tiled ? tiles_for(count) : count;
  const reservation place = append<append_mode::mixed>(site, type, units);
  write_record(place, type.tiled ? (units << tile_shift) - count : 0, body);
  return place;
}

}  // namespace cdp::detail
