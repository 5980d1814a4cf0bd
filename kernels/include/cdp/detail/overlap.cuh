// Strict mode's check that no copy or fill of a wave writes what another reads or writes.
//
// Verbs queue each row that they touch. The scheduler puts the written ones in a binary tree, with
// compare-and-swap on the links. Rows in the tree are disjoint and so totally ordered, and a new
// one that overlaps any of them must meet one on its way down.
//
// A call with very many rows would take more workspace that way than it copies. It is one record in
// a second queue, and is held against each of the others.
#pragma once

#include <cdp/detail/append.cuh>
#include <cdp/detail/row_overlap.hpp>
#include <cdp/detail/shuffle.cuh>

namespace cdp::detail {

constexpr u64 most_rows_noted_singly = 256;

struct range_record {
  row_set bytes;
  origin from;
  unsigned child[2];  // Slots, counted from 1.
  bool written;
};

template <bool ManyRows = false>
__device__ __forceinline__ void note_range(const task_site& site, const origin& from,
                                           const row_set& bytes, bool written) {
  queue_type type{};
  type.first_call = from;
  type.record_bytes = sizeof(range_record);
  type.kind = task_kind::range;
  type.tiled = ManyRows;
  void* record = append<sizeof(range_record)>(site, type, 1U).record;
  if (record != nullptr) *static_cast<range_record*>(record) = {bytes, from, {0, 0}, written};
}

__device__ __forceinline__ void note_rows(const task_site& site, const origin& from,
                                          const row_set& bytes, bool written) {
  if (bytes.rows > most_rows_noted_singly) return note_range<true>(site, from, bytes, written);
#pragma unroll 1
  for (u64 row = 0; row < bytes.rows; ++row) {
    note_range(site, from, {bytes.begin + row * bytes.pitch, bytes.width, bytes.width, 1}, written);
  }
}

__device__ inline range_record& range_at(run_state* run, const closed_queue& queue, unsigned slot) {
  return *static_cast<range_record*>(record_address(run, run->layout.ledger, queue, slot));
}

__device__ inline void raise_overlap(run_state* run, const range_record& own,
                                     const range_record& writer) {
  raise({run}, own.from,
        {cause::copies_overlap, own.written ? destination_operand : source_operand,
         static_cast<u64>(writer.from.line)});
}

/// Walks down from `link` to where the row in `slot` belongs, and puts a written one there.
__device__ inline void place_range(run_state* run, const closed_queue& queue, unsigned slot,
                                   unsigned* link) {
  const range_record& own = range_at(run, queue, slot);
  for (;;) {
    unsigned next = load_fresh(link);
    if (next == 0 && own.written) next = atomicCAS(link, 0U, slot + 1);
    if (next == 0) return;
    range_record& other = range_at(run, queue, next - 1);
    if (own.bytes.begin < other.bytes.end() && other.bytes.begin < own.bytes.end()) {
      return raise_overlap(run, own, other);
    }
    link = &other.child[own.bytes.begin < other.bytes.begin ? 0 : 1];
  }
}

__device__ inline void check_single_rows(run_state* run, const closed_queue& queue,
                                         unsigned& root) {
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

/// Each record of `others`, which may be the same queue, against each of `many_rows`.
__device__ inline void check_pairs(run_state* run, const closed_queue& many_rows,
                                   const closed_queue& others) {
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < (others.counter & slot_mask); i += blockDim.x) {
    const range_record& one = range_at(run, others, i);
    const unsigned end = &others == &many_rows ? i : many_rows.counter & slot_mask;
#pragma unroll 1
    for (unsigned k = 0; k < end; ++k) {
      const range_record& other = range_at(run, many_rows, k);
      if ((one.written || other.written) && rows_overlap(one.bytes, other.bytes)) {
        return raise_overlap(run, other.written ? one : other, other.written ? other : one);
      }
    }
  }
}

/// For the whole block. `root` is in shared memory. Not inlined, so that a run that is not strict
/// does not fetch the code.
__device__ __noinline__ inline void check_overlaps(run_state* run, const closed_queue* wave,
                                                   unsigned queues, unsigned& root) {
  const closed_queue* many_rows = nullptr;
#pragma unroll 1
  for (unsigned i = 0; i < queues; ++i) {
    if (wave[i].type.kind == task_kind::range && wave[i].type.tiled) many_rows = &wave[i];
  }
#pragma unroll 1
  for (unsigned i = 0; i < queues; ++i) {
    if (wave[i].type.kind != task_kind::range) continue;
    if (!wave[i].type.tiled) check_single_rows(run, wave[i], root);
    if (many_rows != nullptr) check_pairs(run, *many_rows, wave[i]);
  }
}

}  // namespace cdp::detail
