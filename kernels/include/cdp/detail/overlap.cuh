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

/// For the whole block. `root` is in shared memory.
__device__ inline void check_overlaps(run_state* run, const closed_queue& queue, unsigned& root) {
  const auto count = static_cast<unsigned>(queue.counter & slot_mask);
  const auto record = [&](unsigned slot) -> range_record& {
    return *static_cast<range_record*>(record_address(run, run->layout.ledger, queue, slot));
  };
  // Ranges mostly come sorted, which would make the tree a list.
  const shuffle order{count, 1};

  if (threadIdx.x == 0) root = 0;
#pragma unroll 1
  for (int pass = 0; pass < 2; ++pass) {
    const bool inserts = pass == 0;
    __syncthreads();
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
      const unsigned slot = order(i);
      const range_record& own = record(slot);
      if (own.written != inserts) continue;
      for (unsigned* link = &root;;) {
        unsigned next = load_fresh(link);
        if (next == 0 && inserts) next = atomicCAS(link, 0U, slot + 1);
        if (next == 0) break;
        range_record& other = record(next - 1);
        if (own.begin < other.end && other.begin < own.end) {
          raise({run}, own.from,
                {cause::copies_overlap, inserts ? destination_operand : source_operand,
                 static_cast<u64>(other.from.line)});
          break;
        }
        link = &other.child[own.begin < other.begin ? 0 : 1];
      }
    }
  }
}

}  // namespace cdp::detail
