// Strict mode's check that no copy or fill of a wave writes what another reads or writes.
//
// Verbs queue each range that they touch. The scheduler puts the written ones in a binary tree,
// with compare-and-swap on the links. Ranges in the tree are disjoint and so totally ordered, and a
// new one that overlaps any of them must meet one on its way down.
#pragma once

#include <cdp/detail/append.cuh>
#include <cdp/detail/shuffle.cuh>

namespace cdp::detail {

struct range_record {
  const char* begin;
  const char* end;
  origin from;
  unsigned child[2];  // Slots, counted from 1.
  bool written;
};

__device__ __forceinline__ void note_range(const task_site& site, const origin& from,
                                           const char* begin, u64 bytes, bool written) {
  queue_type type{};
  type.first_call = from;
  type.record_bytes = sizeof(range_record);
  type.kind = task_kind::range;
  void* record = append<sizeof(range_record)>(site, type, 1U).record;
  if (record != nullptr) {
    *static_cast<range_record*>(record) = {begin, begin + bytes, from, {0, 0}, written};
  }
}

__device__ inline range_record& range_at(run_state* run, const closed_queue& queue, unsigned slot) {
  return *static_cast<range_record*>(record_address(run, run->layout.ledger, queue, slot));
}

/// Walks down from `link` to where the range in `slot` belongs, and puts a written one there.
__device__ inline void place_range(run_state* run, const closed_queue& queue, unsigned slot,
                                   unsigned* link) {
  const range_record& own = range_at(run, queue, slot);
  for (;;) {
    unsigned next = load_fresh(link);
    if (next == 0 && own.written) next = atomicCAS(link, 0U, slot + 1);
    if (next == 0) return;
    range_record& other = range_at(run, queue, next - 1);
    if (own.begin < other.end && other.begin < own.end) {
      raise({run}, own.from,
            {cause::copies_overlap, own.written ? destination_operand : source_operand,
             static_cast<u64>(other.from.line)});
      return;
    }
    link = &other.child[own.begin < other.begin ? 0 : 1];
  }
}

/// For the whole block. `root` is in shared memory.
__device__ inline void check_overlaps(run_state* run, const closed_queue& queue, unsigned& root) {
  const auto count = static_cast<unsigned>(queue.counter & slot_mask);
  // Ranges mostly come sorted, which would make the tree a list.
  const shuffle order{count, 1};

  if (threadIdx.x == 0) root = 0;
#pragma unroll 1
  for (int pass = 0; pass < 2; ++pass) {
    __syncthreads();
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
      const unsigned slot = order(i);
      if (range_at(run, queue, slot).written == (pass == 0)) place_range(run, queue, slot, &root);
    }
  }
}

}  // namespace cdp::detail
