// The head of the workspace. All zeros, apart from `layout`, is a workspace ready for its first
// run.
#pragma once

#include <cdp/detail/state/layout.hpp>
#include <cdp/detail/state/leader_state.hpp>
#include <cdp/detail/state/limits.hpp>
#include <cdp/detail/state/tree_state.hpp>

namespace cdp::detail {

/// Written by the scheduler between waves.
struct schedule_state {
  unsigned stack_size;
  unsigned stack_page_count;
  unsigned wave_queues;      // Queues of the running wave,
  unsigned wave_first_page;  // and where their pages start in `stack_pages`.
  u64 wave_launches;         // Child grids and copies that the running wave needs,
  u64 wave_issued;           // and how many of them have been issued.
  unsigned known_pages;      // Claimed from the heap so far, whether in use or free.
  unsigned scratch_ranges;
  unsigned scratch_top;  // When the running wave started: how deep scratch reached,
  unsigned gap_begin;    // and its largest gap.
  unsigned gap_end;
  unsigned kept_scratch;  // How deep a program's own scratch reaches. No wave releases that.
  run_totals totals;
};

struct input_label {
  u64 type;  // 0 with no input.
  u64 bytes;
};

/// Which run this is, for a fault's report.
struct run_count {
  u64 ended;  // Since the workspace was cleared, and not counting a graph's replays.
  bool is_replay;

  [[nodiscard]] __device__ u64 with_this_run() const { return ended + (is_replay ? 0 : 1); }
};

/// Warps count the copies that they make at once on several cache lines, not to queue for one.
constexpr unsigned copy_counters = 32;

struct alignas(128) copy_counter {
  u64 count;
};

/// A queue of one record, outside the pool; see queue/held_fork.cuh.
struct held_queue {
  alignas(cell_bytes) unsigned char record[cell_bytes];
};

/// Each part has one layer as its owner. Those that threads write during a wave have cache lines
/// apart from those they only read. The page tables of the open queues follow this struct, and then
/// the stack of free pages.
struct run_state {
  workspace_layout layout;
  input_label label;                                  // memory/
  run_count runs;                                     // scheduler/
  alignas(128) unsigned char input[max_input_bytes];  // memory/
  schedule_state schedule;                            // scheduler/

  open_queue_table queues;  // queue/
  crew_state crew;          // scheduler/
  handover handed;          // scheduler/
  heap_counters heap;       // memory/
  unsigned faulted;         // report/. Stays set until the host clears the workspace.
  copy_counter warp_copies[copy_counters];  // report/
  unsigned seats[most_seats];               // memory/
  tree_signals trees;                       // tree/
  alignas(128) u64 root_tickets;            // verbs/. Of a scan or a select that is the root.
  held_queue held;                          // queue/
};

enum class task_place : std::uint8_t { kernel, root_step, crew, program };

/// Where a task is running.
struct task_site {
  run_state* run;
  run_mode mode = {};
  task_place place = task_place::kernel;
  unsigned turn = 0;  // Waves that the crew has run since the leader last counted.

  /// In the crew, its block's desk. In a root step, a `held_fork`. In a kernel, null or a
  /// `task_header`.
  void* own = nullptr;

  [[nodiscard]] __device__ bool in_crew() const { return place >= task_place::crew; }
  [[nodiscard]] __device__ bool has_desk() const { return place != task_place::kernel; }

  /// A root step uses the one that is handed over.
  [[nodiscard]] __device__ crew_desk& desk() const {
    return in_crew() ? *static_cast<crew_desk*>(own) : run->handed.desk;
  }
};

static_assert(sizeof(task_site) == 24,
              "a context counts towards the limit on a kernel's parameters");

}  // namespace cdp::detail
