// The heap is claimed in *cells*, which are numbered from the start of the workspace.
#pragma once

#include <cdp/detail/base/integers.hpp>

namespace cdp::detail {

constexpr unsigned cell_bytes = 256;
constexpr unsigned page_bytes = 8192;
constexpr unsigned page_cells = page_bytes / cell_bytes;

/// Cells taken from the heap's bottom, and from its top. Both are in one word, so one atomic
/// decides.
struct heap_claims {
  u64 word;

  [[nodiscard]] __host__ __device__ static heap_claims of(u64 bottom, u64 top) {
    return {(top << 32) + bottom};
  }
  [[nodiscard]] __host__ __device__ unsigned bottom() const { return static_cast<unsigned>(word); }
  [[nodiscard]] __host__ __device__ unsigned top() const { return word >> 32; }
  [[nodiscard]] __host__ __device__ u64 total() const { return u64{bottom()} + top(); }
};

/// What the threads of a wave count as they take memory.
struct alignas(128) heap_counters {
  unsigned pages_in_use;   // During a wave, it also counts
  unsigned pages_missing;  // these, which the heap could not give.
  heap_claims claimed;
  u64 large_claims;
  u64 gap_next;        // In the gap between ranges of scratch.
  u64 cells_missing;   // For the size that an error suggests.
  u64 cells_borrowed;  // The same, and for the peak.
  u64 seat_cells;      // The part of the wave's scratch that seats and trees hold.

  /// For the scheduler, between waves.
  __device__ void reset(unsigned pages, unsigned bottom, unsigned top) {
    pages_in_use = pages;
    pages_missing = 0;
    claimed = heap_claims::of(bottom, top);
    large_claims = 0;
    cells_missing = 0;
    cells_borrowed = 0;
    seat_cells = 0;
  }
};

/// The most tasks that can hold scratch of their own at once; see memory/seats.cuh.
constexpr unsigned most_seats = 1024;

constexpr unsigned max_scratch_ranges = 16;

/// Scratch that is in use, in cells below the heap's top; see memory/scratch_list.cuh.
struct scratch_range {
  unsigned begin;
  unsigned end;
  int base;                  // The start of a wave with this base, or a lower one, releases it,
  bool awaits_continuation;  // but not before the continuation at this base has run.
};

}  // namespace cdp::detail
