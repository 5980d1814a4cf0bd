// *Turns*: narrow waves of many calls, as a search makes, run back to back with no leader. While
// each leaves one queue of a type that has been seen, a barrier among the blocks that took part
// stands in for a report, the scheduler and a post.
//
// Turn t counts in bank t, reads bank t - 1, and clears bank t + 1, so one barrier a turn is
// enough: what decides the next turn no longer changes once a thread is past it, and all decide
// alike.
#pragma once

#include <cdp/detail/scheduler/posts.cuh>
#include <cdp/detail/scheduler/trace.cuh>

namespace cdp::detail {

/// They have a warp for each slice of the widest turn.
constexpr unsigned turn_blocks = max_narrow_items / crew_threads;
constexpr unsigned most_turns = 0xffff;

/// Fewer calls are faster as direct ones, so turns end after `most_sparse_turns` such in a row.
constexpr unsigned least_turn_calls = 4;
constexpr unsigned most_sparse_turns = 16;

/// For one thread, if turns may follow a wave of this queue.
__device__ inline bool starts_turns(const closed_queue& queue) {
  return queue.type.kind == task_kind::body && queue.type.takes_context && !queue.type.tiled &&
         queue.counter.records() >= least_turn_calls && queue.padded_items() <= max_narrow_items;
}

/// For one thread. A new type pushes out the oldest.
__device__ inline void add_turn_type(run_state* run, leader_state& leader, const queue_type& type) {
  bool is_known = false;
#pragma unroll 1
  for (const queue_type& each : leader.turn_types) {
    is_known = is_known || turn_key::of(each).word == turn_key::of(type).word;
  }
  if (is_known) return;
  const unsigned number = leader.next_turn_type % turn_types;
  leader.next_turn_type = number + 1;
  leader.turn_types[number] = type;
  run->crew.turns.keys[number] = turn_key::of(type);
  run->crew.turns.drains[number] = type.drain;
}

/// For one thread, at the end of a run: the next may come from another library.
__device__ inline void forget_turn_types(run_state* run, leader_state& leader) {
  if (leader.next_turn_type == 0) return;
  leader.next_turn_type = 0;
#pragma unroll 1
  for (unsigned i = 0; i < turn_types; ++i) {
    leader.turn_types[i].kernel = nullptr;
    run->crew.turns.keys[i].word = 0;
  }
}

/// For the first warp of each block, before an order that turns follow.
__device__ __forceinline__ void open_turn_queues(run_state* run, crew_desk& desk) {
  if (this_lane() >= turn_types) return;
  desk.keys[this_lane()] = run->crew.turns.keys[this_lane()];
  desk.turn_drains[this_lane()] = run->crew.turns.drains[this_lane()];
}

constexpr unsigned sector_bytes = 32;

/// A sector for each lane, in one page, and most of them after record `slot`.
__device__ __forceinline__ const char* sector_near(run_state* run, const unsigned* pages,
                                                   unsigned record_bytes, unsigned slot) {
  constexpr unsigned bytes = warp_lanes * sector_bytes;
  const unsigned per_page = page_bytes / record_bytes;
  const unsigned offset = max_of(slot % per_page * record_bytes, bytes / 4) - bytes / 4;
  return cell_address(run, pages[slot / per_page]) + min_of(offset, page_bytes - bytes) +
         std::size_t{this_lane()} * sector_bytes;
}

/// The barrier empties the L1 cache, so each lane reloads a sector that a turn will need of the
/// library's own data. It takes a real load; a prefetch stops at L2.
__device__ __forceinline__ const unsigned* sector_to_reload(run_state* run) {
  constexpr std::size_t sector_words = sector_bytes / sizeof(unsigned);
  constexpr unsigned head_sectors = 8;  // The layout, and the start of the input.
  const unsigned sector = this_lane() % (head_sectors + 2 * turn_types);
  return sector < head_sectors ? reinterpret_cast<unsigned*>(run) + sector * sector_words
                               : page_table(run, keyed_queues + (sector - head_sectors));
}

/// For the whole block, after it has arrived. False if no turn may follow.
__device__ __forceinline__ bool meet(run_state* run, const arrivals& all, unsigned blocks) {
  return __syncthreads_or(threadIdx.x == 0 && await_arrivals(run, all, blocks).word != blocks) == 0;
}

/// For one whole warp.
__device__ __forceinline__ void clear_bank(run_state* run, unsigned turn) {
  turn_bank& bank = bank_of(run, turn);
  if (this_lane() < turn_types) bank.counters[this_lane()].clear();
  if (this_lane() == turn_types) bank.arrived.word = 0;
}

/// All that a turn needs besides its items falls to the leader's last warp, which is least likely
/// to have any.
__device__ __forceinline__ void keep_books(run_state* run, scheduler_pass& pass, unsigned turn,
                                           unsigned type, queue_counter counter) {
  clear_bank(run, turn + 1);
  if (pass.layout.trace != nullptr) trace_turn(run, pass, turn, type, counter);
  if (this_lane() != 0) return;
  pass.turn_items += counter.units();
  const u64 now = gpu_clock();
  if (poll_for_cancel(pass, now) != 0) pass.cancelled = true;
  if (pass.cancelled || now - pass.start > tenure_ns) store_fresh(&pass.desk.needs_scheduler, 1);
}

/// A warp's part of a turn: slice `first_slice` of `queue`, and each one a round after it.
struct turn_part {
  crew_drain drain;
  unsigned turn;
  unsigned queue;
  unsigned first_slice;
  unsigned blocks;
};

/// `first` comes as the record that holds the start of the first slice, and leaves as that of the
/// last.
__device__ __forceinline__ void run_turn(run_state* run, crew_desk& desk, const queue_view& records,
                                         const turn_part& own, unsigned& first) {
  const auto items = static_cast<unsigned>(records.counter.units());
#pragma unroll 1
  for (unsigned begin = own.first_slice * warp_lanes; begin < items;) {
    call_drain(own.drain, desk, records.pages, records.counter, 0, first, begin,
               min_of(items - begin, warp_lanes), own.turn);
    begin += own.blocks * crew_threads;
    if (begin >= items || !warp_is_whole()) return;
    first = slice_owners_of(run, own.queue)[begin / warp_lanes];
  }
}

/// For every thread of the blocks that have run an order, after their barrier. It ends with one,
/// and is false if the block is broken.
__device__ __forceinline__ bool take_turns(run_state* run, scheduler_pass& pass,
                                           unsigned last_turn) {
  crew_desk& desk = pass.desk;
  const lane_group warp = full_warp();
  const unsigned blocks = desk.order.blocks;
  const unsigned pool_pages = run->layout.pool_pages;
  const bool keeps_books = desk.rank == 0 && threadIdx.x >= crew_threads - warp_lanes;
  // Neighbouring slices go to different blocks, so that a small wave uses every multiprocessor.
  const unsigned own_slice = threadIdx.x / warp_lanes * blocks + desk.rank;
  const unsigned own_type = this_lane() % turn_types;

  const unsigned* own_sector = sector_to_reload(run);

  unsigned turn = 0;
  unsigned sparse_turns = 0;
  // Turns take two sets of pages in turn, and a frontier changes slowly. So a warp is likely to
  // read near where it did two turns ago.
  const void* likely_next = own_sector;
  const unsigned* pages = nullptr;  // Of the last turn, if this warp had a part in it.
  unsigned type = 0;
  unsigned first = 0;
#pragma unroll 1
  for (;;) {
    turn_bank& bank = bank_of(run, turn);
    if (threadIdx.x == 0) arrive(desk, bank.arrived);
    // While the others arrive:
    const u64* counter_at = &bank.counters[own_type].word;
    const std::uint16_t* first_at = slice_owners_of(run, turn_queue(turn, own_type)) + own_slice;
    const void* likely = likely_next;
    likely_next = pages != nullptr ? sector_near(run, pages, desk.keys[type].record_bytes(), first)
                                   : static_cast<const void*>(own_sector);
    keep_in_register(counter_at);
    keep_in_register(first_at);
    keep_in_register(likely_next);
    if (!meet(run, bank.arrived, blocks) || turn == last_turn) break;

    // A turn's time is its chain of dependent trips to L2. These loads make one trip together.
    const queue_counter own_counter{*in_global(counter_at)};
    const unsigned own_first = *in_global(first_at);
    keep_value(load_cached(own_sector) ^ load_cached(static_cast<const unsigned*>(likely)));

    const unsigned filled = warp.ballot(!own_counter.is_empty()) % (1U << turn_types);
    if (__popc(filled) != 1) break;
    type = __ffs(static_cast<int>(filled)) - 1;
    const queue_counter counter{warp.from_lane(own_counter.word, type)};
    first = warp.from_lane(own_first, type);
    sparse_turns = counter.records() < least_turn_calls ? sparse_turns + 1 : 0;
    if (counter.units() > min_of(2 * blocks * crew_threads, max_narrow_items) ||
        sparse_turns > most_sparse_turns) {
      break;
    }
    const unsigned queue = turn_queue(turn++, type);
    if (keeps_books) keep_books(run, pass, turn, type, counter);

    const auto items = static_cast<unsigned>(counter.units());
    pages = own_slice * warp_lanes < items ? page_table(run, queue, pool_pages) : nullptr;
    run_turn(run, desk, {pages, counter, 0},
             {desk.turn_drains[type], turn, queue, own_slice, blocks}, first);
    __syncthreads();
    if (desk.is_broken != 0) return false;
  }
  if (threadIdx.x < turn_types) desk.keys[threadIdx.x].word = 0;
  if (threadIdx.x == 0) pass.last_turn = turn;
  __syncthreads();
  return true;
}

/// For the leader's first warp, once all have reported: leaves what the last turn appended as open
/// queues, for the scheduler.
__device__ inline void hand_back(run_state* run, scheduler_pass& pass) {
  const unsigned turn = pass.last_turn;
  if (this_lane() < turn_types) {
    const unsigned queue = turn_queue(turn, this_lane());
    open_queue& open = run->queues.open[queue];
    open.counter = bank_of(run, turn).counters[this_lane()];
    open.type = pass.leader.turn_types[this_lane()];
    open.type.first_call = first_call_of(run, queue);
  }
#pragma unroll 1
  for (unsigned bank = 0; bank < turn_banks; ++bank) clear_bank(run, bank);
  if (this_lane() != 0) return;
  count_waves(run, pass.state.totals, turn, true, pass.turn_items, 0);
  pass.turn_items = 0;
}

}  // namespace cdp::detail
