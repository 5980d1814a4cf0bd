// In strict mode, verbs queue a note of each row that a copy or a fill touches, for
// scheduler/overlap.cuh. A call with very many rows would take more workspace that way than it
// copies, so it is one note in a second queue, which is `tiled`.
#pragma once

#include <cdp/detail/base/row_overlap.hpp>
#include <cdp/detail/workers/child.cuh>

namespace cdp::detail {

constexpr u64 most_rows_noted_singly = 256;

struct overlap_note {
  row_set bytes;
  origin from;
  unsigned child[2];  // Slots, counted from 1.
  bool written;
};

/// Nothing runs them.
struct overlap_note_kind : usual_kind {
  __device__ static unsigned launches(const closed_queue& /*queue*/) { return 0; }
  __device__ static problem plan(const child_request& /*request*/, child_plan& /*plan*/) {
    return {};
  }
  __device__ static void describe(const child_request& /*request*/, trace_record& /*child*/) {}
};

}  // namespace cdp::detail
