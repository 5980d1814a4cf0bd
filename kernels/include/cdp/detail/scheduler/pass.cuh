// A *pass* is one launch of the scheduler. This is what its threads share.
#pragma once

#include <cdp/detail/scheduler/wave_stack.cuh>
#include <cdp/detail/workers/kinds.cuh>

namespace cdp::detail {

static_assert(batch_slots <= scheduler_threads, "each launch is issued by its own thread");

struct scheduler_pass {
  workspace_layout layout;
  schedule_state state;
  settled_heap heap;
  closed_queue wave[open_queues];  // The top of the stack, which may reach below the running wave.
  push_tally tally;
  issue_settings settings;
  cudaStream_t stream;
  unsigned issuers;      // Threads that issue the batch.
  trace_record* traced;  // The scheduler's own.
  u64 batch_begin;
  unsigned overlap_root;
  bool faulted;
  bool cancelled;
  bool ends_run;
  bool chains;
};

}  // namespace cdp::detail
