// A program's own scratch: a stack at the heap's top, below which the scratch of waves starts.
// Between two calls no wave holds any, and only the program's thread runs.
#pragma once

#include <cdp/detail/program/calls.cuh>

namespace cdp::detail {

/// In the cell before each piece. A function may return its scratch, and so release out of order.
struct kept_header {
  unsigned depth_above;
  bool is_released;
};

__device__ __forceinline__ kept_header& header_at(run_state* run, unsigned depth) {
  return *reinterpret_cast<kept_header*>(cell_address(run, run->layout.scratch_cell(depth)));
}

__device__ inline void keep_scratch_to(program_pass& pass, unsigned depth) {
  run_state* run = pass.desk.run;
  heap_claims& claimed = run->heap.claimed;
  pass.state.totals.peak_pages = max_of(pass.state.totals.peak_pages, pages_wanted(run));
  claimed = heap_claims::of(claimed.bottom(), depth);
  pass.state.kept_scratch = pass.state.scratch_top = depth;
}

/// Null after a fault.
template <class T>
__device__ T* take_kept_scratch(program_pass& pass, u64 count, const origin& from) {
  check_workspace_alignment<T>();
  run_state* run = pass.desk.run;
  const u64 cells = round_up(min_of(count, too_many<T>) * sizeof(T), cell_bytes) / cell_bytes + 1;
  if (!has_room(run, run->heap.claimed.total() + cells)) {
    run->heap.cells_missing += cells;
    raise(site_in(pass), from, lack_of<T>(run, count));
    return nullptr;
  }
  const unsigned above = pass.state.kept_scratch;
  keep_scratch_to(pass, above + static_cast<unsigned>(cells));
  kept_header& header = header_at(run, pass.state.kept_scratch);
  header = {above, false};
  return reinterpret_cast<T*>(reinterpret_cast<char*>(&header) + cell_bytes);
}

__device__ inline void release_kept_scratch(program_pass& pass, void* memory, u64 bytes) {
  run_state* run = pass.desk.run;
  char* first = static_cast<char*>(memory);
  if (pass.layout.mode.strict) {
    poison_cells(run, (first - cell_address(run, 0)) / cell_bytes,
                 round_up(bytes, cell_bytes) / cell_bytes, 0, 1);
  }
  reinterpret_cast<kept_header*>(first - cell_bytes)->is_released = true;
  unsigned depth = pass.state.kept_scratch;
  while (depth != 0 && header_at(run, depth).is_released) depth = header_at(run, depth).depth_above;
  keep_scratch_to(pass, depth);
}

}  // namespace cdp::detail
