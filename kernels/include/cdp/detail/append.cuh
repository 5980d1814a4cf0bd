// Appending a record to one of the running wave's queues, with one atomic for each warp.
#pragma once

#include <cdp/detail/lanes.cuh>
#include <cdp/detail/pages.cuh>
#include <cdp/detail/raise.cuh>
#include <cdp/detail/run_state.hpp>
#include <cstddef>
#include <cstring>

namespace cdp::detail {

constexpr unsigned no_queue = ~0U;

__device__ __forceinline__ unsigned resident_queue(unsigned turn, bool joins) {
  return keyed_queues + 2 * (turn % resident_banks) + (joins ? 1 : 0);
}

/// Never 0, and the same for two types only if their records can share a queue.
__device__ __forceinline__ u64 key_of(const queue_type& type) {
  const u64 identity = type.kind == task_kind::launch || type.kind == task_kind::range
                           ? type.record_bytes
                           : reinterpret_cast<u64>(type.wide_kernel);
  return identity << 9 | static_cast<u64>(type.kind) << 5 | static_cast<u64>(type.engine) << 3 |
         (type.takes_context ? 4U : 0U) | (type.joins ? 2U : 0U) | (type.tiled ? 1U : 0U);
}

/// For the scheduler alone, after the wave. The fences order nothing that matters: they stop the
/// compiler from holding all of `type` in registers at once, which would cost every caller.
__device__ __forceinline__ void store_type(queue_type& stored, const queue_type& type) {
  stored.wide_kernel = type.wide_kernel;
  stored.resident_kernel = type.resident_kernel;
  __threadfence_block();
  stored.first_call = type.first_call;
  __threadfence_block();
  constexpr std::size_t rest = offsetof(queue_type, record_bytes);
  memcpy(reinterpret_cast<char*>(&stored) + rest, reinterpret_cast<const char*>(&type) + rest,
         sizeof type - rest);
}

/// The key that owns `queue`, which becomes that of `type` if it had none.
__device__ __forceinline__ u64 claim_queue(run_state* run, unsigned queue, const queue_type& type) {
  u64 owner = load_fresh(&run->keys[queue]);
  if (owner == 0) {
    // Thousands of warps may arrive at once, so one lane of each tries, and the rest read again.
    if (lane_group{__activemask()}.is_last() &&
        atomicCAS(&run->keys[queue], 0, key_of(type)) == 0) {
      store_type(run->queues[queue].type, type);
    }
  } else {
    // Drops the stale key from this multiprocessor's cache, so that its next callers find this one.
    __threadfence();
  }
  return owner;
}

__device__ __forceinline__ unsigned find_queue(const task_site& site, const queue_type& type) {
  leave_resident(site);  // Only the scheduler can start what a keyed queue holds.
  const u64 key = key_of(type);
  const auto home = static_cast<unsigned>(key * 0x9e3779b97f4a7c15ULL >> (64 - keyed_queue_bits));
  unsigned queue = home;
  for (;;) {
    u64 owner = load_cached(&site.run->keys[queue]);
    if (owner == 0) owner = claim_queue(site.run, queue, type);
    if (owner == key) return queue;
    if (owner == 0) continue;
    queue = (queue + 1) % keyed_queues;
    if (queue == home) return no_queue;
  }
}

/// An atomic add with no result, which the compiler does not try to merge across the warp.
__device__ __forceinline__ void add_unseen(u64* total, u64 amount) {
  asm volatile("red.add.u64 [%0], %1;" : : "l"(total), "l"(amount));
}

struct reservation {
  void* record;  // Null after a fault.
  unsigned queue;
  unsigned slot;
  u64 first_unit;
};

/// Tiles, with the items that the last one lacks in the high bits, so that one sum adds up both.
constexpr unsigned missing_shift = 48;
static_assert(unit_limit * warp_lanes < u64{1} << missing_shift);

enum class append_mode : std::uint8_t {
  plain,    // Lanes that are at this instruction together are bound for the same queue.
  counted,  // The same, with units as above.
  mixed,    // They may be bound for different queues.
};

/// Reserves a record of `units` units. `stays_resident` picks the resident kernel's queue.
template <unsigned RecordBytes, append_mode Mode = append_mode::plain, class Units>
__device__ __forceinline__ reservation append(const task_site& site, const queue_type& type,
                                              Units units, bool stays_resident = false) {
  constexpr unsigned records_per_page = page_bytes / RecordBytes;
  run_state* run = site.run;
  const unsigned queue =
      stays_resident ? resident_queue(site.turn, type.joins) : find_queue(site, type);

  reservation result{};
  cause failure = cause::too_many_queues;
  if (queue != no_queue) {
    // Taken after the search's branches: across one, the compiler would test at each shuffle that
    // the group is still together, which takes longer than the shuffle.
    const lane_group group{Mode == append_mode::mixed ? __match_any_sync(__activemask(), queue)
                                                      : __activemask()};
    Units through = group.inclusive_sum(units);
    const auto before = group.ask_last<u64>([&] {
      if constexpr (Mode == append_mode::counted) {
        const u64 missing = through >> missing_shift;
        if (missing != 0) add_unseen(&run->missing_items[queue], missing);
      }
      return atomicAdd(&run->queues[queue].counter, (u64{through} << slot_bits) + group.size());
    });
    if constexpr (Mode == append_mode::counted) {
      through %= u64{1} << missing_shift;
      units %= u64{1} << missing_shift;
    }
    const unsigned slot = static_cast<unsigned>(before & slot_mask) + group.rank();
    const u64 end_unit = (before >> slot_bits) + through;
    result.queue = queue;
    result.slot = slot;
    result.first_unit = end_unit - units;

    // Others wait for this page, so it is mapped even by a thread that is about to fault.
    map_page_for<records_per_page>(run, queue, slot);

    if (slot >= slot_mask) {
      failure = cause::too_many_records;
    } else if (end_unit >= unit_limit) {
      failure = type.kind == task_kind::blocks ? cause::too_many_blocks : cause::too_many_items;
    } else {
      failure = cause::workspace_full;
      const unsigned page = await_page(run, queue, slot / records_per_page);
      if (page != no_page) {
        result.record =
            grain_address(run, page) + std::size_t{slot % records_per_page} * RecordBytes;
      }
    }
  }
  if (result.record == nullptr) {
    raise(site, type.first_call,
          {failure, failure == cause::workspace_full ? run->schedule.stack_size : 0});
  }
  return result;
}

}  // namespace cdp::detail
