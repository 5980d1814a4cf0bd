// How a workspace is divided: the run's state, page tables, free pages, the scheduler's arrays,
// then the heap.
#pragma once

#include <algorithm>
#include <cdp/detail/state/run_state.hpp>
#include <cdp/detail/support/text.hpp>
#include <cstddef>

namespace cdp::detail {

constexpr std::size_t min_workspace_bytes = mebibyte / 4;
constexpr std::size_t max_workspace_bytes = std::size_t{1} << 38;

/// Every queue on the stack holds a page, so arrays as long as the pool can never overflow.
constexpr std::size_t bookkeeping_per_page =
    (open_queues + 2) * sizeof(unsigned) + sizeof(closed_queue);

/// The state, and room to align the workspace, the stack and the heap.
constexpr std::size_t fixed_workspace_bytes = sizeof(run_state) + 3 * std::size_t{cell_bytes};

/// The smallest workspace whose heap has `pages` pages.
constexpr std::size_t workspace_bytes_for(std::size_t pages) {
  return fixed_workspace_bytes + pages * (page_bytes + bookkeeping_per_page);
}

/// What must be zero before a run.
constexpr std::size_t cleared_bytes(const workspace_layout& layout) {
  return round_up(
      sizeof(run_state) + std::size_t{layout.pool_pages} * (open_queues + 1) * sizeof(unsigned),
      cell_bytes);
}

/// The run's state, at the first cell boundary of `memory`.
inline run_state* state_in(void* memory) {
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  return reinterpret_cast<run_state*>(static_cast<char*>(memory) +
                                      (round_up(address, cell_bytes) - address));
}

/// `bytes` is within the limits above.
inline workspace_layout plan_workspace(void* memory, std::size_t bytes) {
  const std::size_t pages = (bytes - fixed_workspace_bytes) / (page_bytes + bookkeeping_per_page);
  char* start = reinterpret_cast<char*>(state_in(memory));
  workspace_layout layout{};
  layout.pool_pages = static_cast<unsigned>(pages);
  layout.stack = reinterpret_cast<closed_queue*>(start + cleared_bytes(layout));
  layout.stack_pages = reinterpret_cast<unsigned*>(layout.stack + pages);
  const std::size_t head_bytes = reinterpret_cast<char*>(layout.stack_pages + pages) - start;
  layout.first_cell = static_cast<unsigned>(round_up(head_bytes, cell_bytes) / cell_bytes);
  return layout;
}

/// A power of two that holds what the failed run had asked for, and is at least twice what it had.
inline std::size_t suggested_workspace_bytes(std::size_t bytes, std::size_t pages_wanted) {
  std::size_t suggestion = mebibyte;
  while (suggestion < (std::max)(2 * bytes, workspace_bytes_for(pages_wanted))) suggestion *= 2;
  return suggestion;
}

}  // namespace cdp::detail
