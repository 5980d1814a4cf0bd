// Queues: those that the running wave appends to, and those that wait on the scheduler's stack.
#pragma once

#include <cdp/copy_engine.hpp>
#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/state/counters.hpp>
#include <cdp/detail/state/fault.hpp>
#include <cdp/detail/state/task_memory.hpp>

namespace cdp::detail {

// A wave fills up to `keyed_queues` queues, found by hashing. For its turns, the crew also keeps
// two queues for each of `turn_types` types: one that is read, and one that is filled.
constexpr unsigned keyed_queue_bits = 6;
constexpr unsigned keyed_queues = 1U << keyed_queue_bits;
constexpr unsigned turn_types = 4;
constexpr unsigned open_queues = keyed_queues + 2 * turn_types;

/// Each has a struct in workers/, which workers/kinds.cuh finds.
enum class task_kind : std::uint8_t {
  body,
  blocks,
  handles,
  reduction,
  transform,
  scan,
  tree,
  launch,
  stream,
  cub,
  overlap_note,
  copy,  // Transfers come last.
  copy_2d,
  fill,
  fill_2d,
};

__host__ __device__ constexpr bool is_transfer(task_kind kind) { return kind >= task_kind::copy; }

struct crew_desk;

/// The linker gives an indirect call the registers of every function whose parameters have the same
/// sizes. No function of a user's is likely to take this.
struct crew_signature {
  char unused[23];
};

/// Runs `length` items of one body type from item `begin`, in the calling warp; see
/// workers/crew_drain.cuh.
using crew_drain = void (*)(crew_desk* desk, const void* source, u64 counter, unsigned unit_shift,
                            unsigned first_record, unsigned begin, unsigned length, unsigned turn,
                            crew_signature);

/// All that the scheduler knows of a queue's records.
struct queue_type {
  const void* kernel;  // Null if `is_keyed_by_size`.
  crew_drain drain;    // Null if the crew cannot run them.
  origin first_call;
  std::uint16_t record_bytes;
  std::uint16_t block_threads;  // 0 unless its items are whole blocks.
  task_kind kind;
  copy_engine engine;  // Copies and fills only.
  bool is_keyed_by_size;
  bool takes_context;
  bool joins;
  bool tiled;

  /// A verb leaves `drain` null, and asks this only where it must; see `body_type`.
  [[nodiscard]] __device__ static crew_drain load_drain() { return nullptr; }

  /// Never 0, and the same for two types only if their records can share a queue.
  [[nodiscard]] __device__ __forceinline__ u64 key() const {
    const u64 identity = is_keyed_by_size ? record_bytes : reinterpret_cast<u64>(kernel);
    return identity << 9 | static_cast<u64>(kind) << 5 | static_cast<u64>(engine) << 3 |
           (takes_context ? 4U : 0U) | (joins ? 2U : 0U) | (tiled ? 1U : 0U);
  }

  /// From units to items.
  [[nodiscard]] __host__ __device__ unsigned unit_shift() const { return tiled ? tile_shift : 0; }
};

/// A queue that the running wave appends to.
struct alignas(64) open_queue {
  queue_counter counter;
  unsigned mapped_pages;
  unsigned greatest_need;  // Of its records, in a measure that its kind defines.
  queue_type type;
};

struct open_queue_table {
  alignas(128) u64 keys[keyed_queues];
  open_queue open[open_queues];
  alignas(128) u64 missing_items[open_queues];  // What the last tiles of a queue's calls lack.
};

/// How a leader that stays can learn that a child has ended; see scheduler/batch.cuh.
enum class end_signal : std::uint8_t {
  none,
  own,     // Each of its blocks reports.
  marker,  // A second kernel follows it.
};

/// A queue on the scheduler's stack, waiting or running.
struct closed_queue {
  queue_type type;
  queue_counter counter;
  u64 missing_items;
  unsigned greatest_need;
  unsigned first_page;       // Where its page numbers start in `stack_pages`.
  unsigned wave_first_page;  // Where those of its wave start,
  std::uint8_t wave_queues;  // and how many neighbours on the stack form that.

  // What its kind says of it; see workers/child.cuh.
  std::uint8_t pool_slots;
  end_signal signal;
  bool suits_crew;
  unsigned launches;

  /// With each call rounded up to whole tiles.
  [[nodiscard]] __host__ __device__ u64 padded_items() const {
    return counter.units() << type.unit_shift();
  }
  [[nodiscard]] __host__ __device__ u64 items() const { return padded_items() - missing_items; }

  /// The threads that the crew would give it.
  [[nodiscard]] __device__ u64 crew_items() const {
    return type.block_threads == 0 ? padded_items()
                                   : crew_items_of(padded_items(), type.block_threads);
  }
};

}  // namespace cdp::detail
