// What the device and the host tell each other: above all the first fault, and a run's statistics.
#pragma once

#include <cdp/detail/state/fault.hpp>

namespace cdp::detail {

struct fault_report {
  problem found;
  u64 wave;
  u64 runs_reached;  // Since the workspace was cleared, and not counting a graph's replays.
  int line;
  verb called;
  char file[256];         // A copy, because device memory cannot be read after a sticky error.
  const char* host_file;  // In its place, if the call `is_made_by_host`.
};

struct run_totals {
  u64 waves;
  u64 resident_waves;
  u64 launches;
  u64 runtime_copies;
  u64 kernel_copies;
  u64 items;
  u64 tree_tasks;
  u64 peak_pages;  // After a full workspace: the pages that the run asked for.
};

/// Lives in mapped pinned memory, which the host can read during a run and after a sticky error.
///
/// The host makes it with atomic words, and the device sees the same bytes as plain ones.
/// `cuda::std::atomic_ref` would spare that, but its header adds 40% to the time to compile a
/// user's file.
template <class Word>
struct basic_mailbox {
  Word posted;      // Set once `fault` is complete.
  Word must_clear;  // Set by the host; the device resets it once the workspace is cleared.
  Word cancelled;   // Not 0 while a cancel is in force. Written by the host alone.
  fault_report fault;
  run_totals totals;
};

using mailbox = basic_mailbox<unsigned>;

}  // namespace cdp::detail
