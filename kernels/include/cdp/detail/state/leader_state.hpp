// What the crew's leader keeps in shared memory, and hands on to the next one.
#pragma once

#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/state/desk.hpp>
#include <cdp/detail/state/heap_state.hpp>

namespace cdp::detail {

/// Lists of direct calls that wait, each with its head on top; see scheduler/call_stack.cuh.
struct alignas(16) call_stack {
  static constexpr unsigned capacity = 255;

  unsigned used;
  unsigned lists;       // With those in pages.
  unsigned older_page;  // Holds the stack as it was when it last filled up, or is 0.
  uint4 quads[capacity];
};

/// The wave that has been opened.
struct running_wave {
  unsigned slices;  // Of its jobs,
  unsigned slices_started;
  unsigned job_quads;
  unsigned asked_items;  // Of its direct calls, for statistics,
  unsigned copies;       // as is this.
  unsigned turns;        // That may follow it.
  bool joins;
  bool folds;        // It has a direct reduction.
  bool may_call;     // Its direct calls take a context.
  bool takes_calls;  // Whether the calls that it makes in the leader may be direct.
  u64 start;
  crew_drain launched;       // If it is one launched queue that the crew might have run: its type,
  unsigned launched_slices;  // and its width.
};

struct alignas(16) leader_state {
  running_wave wave;
  unsigned scratch_floor;   // A wave whose base is this or more neither holds nor releases scratch.
  unsigned next_turn_type;  // 0 only if there are none.
  queue_type turn_types[detail::turn_types];
  scratch_range scratch[max_scratch_ranges];
  call_stack stack;
};

/// From one pass to the next, and from a root step to the first.
struct handover {
  crew_desk desk;
  leader_state leader;
  u64 next_poll;  // For a cancel. Only a root step hands one on.
};

/// What a leader leaves for the next: all from the desk's order to the end of its own state.
constexpr unsigned handed_quads =
    (offsetof(handover, next_poll) - offsetof(crew_desk, order)) / sizeof(uint4);

}  // namespace cdp::detail
