// The head of the workspace, and the constants that host and device agree on.
// All zeros, apart from `layout`, is a workspace ready for its first run.
#pragma once

#include <cdp/copy_engine.hpp>
#include <cdp/detail/fault.hpp>
#include <cdp/detail/trace_log.hpp>
#include <cstddef>
#include <cstdint>

namespace cdp::detail {

__host__ __device__ constexpr std::size_t round_up(std::size_t size, std::size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

// The heap is claimed in grains, which are numbered from the start of the workspace.
constexpr unsigned grain_bytes = 256;
constexpr unsigned page_bytes = 8192;
constexpr unsigned page_grains = page_bytes / grain_bytes;
constexpr std::size_t max_body_bytes = 256;
constexpr std::size_t max_input_bytes = 2048;
constexpr std::size_t max_parameter_alignment = 128;

// A queue's counter holds its records in the low bits and its units (items, or tiles of items) in
// the high bits, so one add yields a record's slot and its first unit, and the queue stays sorted.
constexpr unsigned slot_bits = 26;
constexpr u64 slot_mask = (1ULL << slot_bits) - 1;
constexpr u64 unit_limit = 1ULL << (64 - slot_bits);

// Calls of `tiled_from` items or more go to a second queue, which counts in tiles. Even a full
// queue of smaller calls then fits the unit field.
constexpr u64 tiled_from = 1024;
static_assert(tiled_from << slot_bits <= unit_limit);
constexpr unsigned tile_shift = 8;
constexpr u64 max_items = unit_limit << tile_shift;

// A wave fills up to `keyed_queues` queues, found by hashing. A resident kernel also has a fork and
// a join queue for each of the turns that can be in use at once, rounded up to a power of two.
constexpr unsigned keyed_queue_bits = 6;
constexpr unsigned keyed_queues = 1U << keyed_queue_bits;
constexpr unsigned resident_banks = 4;
constexpr unsigned open_queues = keyed_queues + 2 * resident_banks;

/// The scheduler and a body may be built for different architectures, so the scheduler always
/// launches a cluster's worth of blocks, and the resident kernel decides how many of them stay.
constexpr unsigned resident_grid = 8;

// The most items that a resident kernel runs in one turn, on any architecture.
constexpr unsigned max_narrow_items = 8192;

constexpr unsigned max_scratch_stretches = 16;
constexpr unsigned poison_word = 0xcdcdcdcd;  // What strict mode leaves in memory that is given up.

// Warps count the copies that they make at once on several cache lines, not to queue for one.
constexpr unsigned copy_counters = 32;

/// Those from `copy` on are bodies that the device runtime could run as well.
enum class task_kind : std::uint8_t {
  body,
  blocks,
  launch,
  stream,
  cub,
  range,
  copy,
  copy_2d,
  fill,
  fill_2d,
};

/// The options that verbs need. They travel as kernel parameters, which cost no load.
struct run_mode {
  copy_engine engine;
  bool strict;
};

/// All that the scheduler knows of a queue's records.
struct queue_type {
  const void* wide_kernel;      // Null for launches, whose records name their own.
  const void* resident_kernel;  // Bodies that take a context only.
  origin first_call;
  std::uint16_t record_bytes;
  std::uint16_t threads;  // Blocks only.
  task_kind kind;
  copy_engine engine;  // Copies and fills only.
  bool heavy_items;    // Each is a whole loop, so a drain balances them more finely.
  bool takes_context;
  bool joins;
  bool tiled;
};

/// A queue that the running wave appends to.
struct alignas(64) open_queue {
  u64 counter;
  unsigned mapped_pages;
  unsigned demand;  // For blocks, their shared memory. For copies, 1 if any needs the kernel.
  queue_type type;
};

/// A queue on the scheduler's stack, waiting or running.
struct closed_queue {
  queue_type type;
  u64 counter;
  u64 missing_items;
  unsigned demand;
  unsigned first_page;       // Where its page numbers start in the ledger.
  unsigned wave_queues;      // How many neighbours on the stack form its wave,
  unsigned wave_first_page;  // and where their pages start.
};

/// A page is known by its first grain, which is never number 0.
struct workspace_layout {
  unsigned pool_pages;   // The heap's size in pages, and so the length of every table of them.
  unsigned first_grain;  // The heap's.
  closed_queue* stack;   // The running wave on top of the continuations that wait for it.
  unsigned* ledger;      // The pages of the stack's queues, in the same order.
  mailbox* host;
  unsigned multiprocessors;
  run_mode mode;
  bool fits_resident_grid;      // If not, every wave is a wide one.
  std::uint8_t parameter_skew;  // Found on the device; see `write_parameter`.
  u64 seed;
  u64 max_waves;
  trace_log* trace;  // Null unless runs are traced.

  [[nodiscard]] __host__ __device__ unsigned heap_grains() const {
    return pool_pages * page_grains;
  }

  /// The grain at `depth` below the heap's top.
  [[nodiscard]] __host__ __device__ unsigned scratch_grain(u64 depth) const {
    return first_grain + heap_grains() - static_cast<unsigned>(depth);
  }
};

/// Scratch that is in use, in grains below the heap's top; see scratch_list.cuh.
struct scratch_stretch {
  unsigned begin;
  unsigned end;
  int base;                  // The start of a wave with this base, or a lower one, releases it,
  bool awaits_continuation;  // but not before the continuation at this base has run.
};

/// Written by the scheduler between waves.
struct schedule_state {
  unsigned stack_size;
  unsigned ledger_size;
  unsigned wave_queues;      // Queues of the running wave,
  unsigned wave_first_page;  // and where their pages start in the ledger.
  u64 wave_launches;         // Child grids and copies that the running wave needs,
  u64 wave_issued;           // and how many of them have been issued.
  unsigned known_pages;      // Claimed from the heap so far, whether in use or free.
  unsigned scratch_stretches;
  unsigned scratch_top;  // When the running wave started: how deep scratch reached,
  unsigned gap_begin;    // and where its largest gap began.
  run_totals totals;
};

/// Fields that threads write during a wave have cache lines apart from those they only read.
/// The page tables of the open queues follow this struct, and then the stack of free pages.
struct alignas(128) run_state {
  workspace_layout layout;
  u64 input_type;  // 0 with no input.
  u64 input_bytes;
  u64 runs_ended;  // Since the workspace was cleared, and not counting a graph's replays.
  u64 gap_end;
  bool is_replay;
  alignas(128) unsigned char input[max_input_bytes];
  schedule_state schedule;
  scratch_stretch scratch[max_scratch_stretches];

  alignas(128) u64 keys[keyed_queues];
  open_queue queues[open_queues];
  alignas(128) u64 missing_items[open_queues];  // What the last tiles of a queue's calls lack.

  alignas(128) unsigned pages_in_use;  // During a wave, it also counts
  unsigned pages_missing;              // these, which the heap could not give.
  u64 claimed;  // Grains from the heap's bottom in the low half, and from its top in the high half.
  u64 large_claims;
  u64 gap_next;
  u64 grains_refused;   // For the size that an error suggests.
  u64 grains_borrowed;  // The same, and for the peak.
  unsigned faulted;     // Stays set until the host clears the workspace.
  unsigned leave_resident[resident_banks];

  struct alignas(128) {
    u64 count;
  } shared_copies[copy_counters];

  /// For each resident queue, the record that holds each 32nd item: it saves readers a search.
  alignas(128) std::uint16_t step_owner[2 * resident_banks][max_narrow_items / 32];

  /// Not in the queues' types: a store beside a counter would hold up every turn's appends.
  alignas(128) origin first_resident_call[2 * resident_banks];
};

/// Where a task is running.
struct task_site {
  run_state* run;
  run_mode mode = {};
  unsigned turn = 0;                    // Waves that a resident kernel has finished.
  const void* resident_type = nullptr;  // In a resident kernel: its body's wide kernel.
};

}  // namespace cdp::detail
