// Strict mode's check that no copy or fill of a wave writes what another reads or writes.
//
// The notes of written rows go in a binary tree, with compare-and-swap on the links. Rows in the
// tree are disjoint and so totally ordered, and a new one that overlaps any of them must meet one
// on its way down. A note of many rows is held against each of the others.
#pragma once

#include <cdp/detail/base/shuffle.cuh>
#include <cdp/detail/queue/records.cuh>
#include <cdp/detail/workers/overlap_notes.cuh>

namespace cdp::detail {

__device__ inline overlap_note& note_at(run_state* run, const closed_queue& queue, unsigned slot) {
  return *static_cast<overlap_note*>(record_address(run, run->layout.stack_pages, queue, slot));
}

__device__ inline void raise_overlap(run_state* run, const overlap_note& own,
                                     const overlap_note& writer) {
  raise_apart(run, own.from,
              {cause::copies_overlap, own.written ? destination_operand : source_operand,
               static_cast<u64>(writer.from.line)});
}

/// Walks down from `link` to where the row in `slot` belongs, and puts a written one there.
__device__ inline void place_note(run_state* run, const closed_queue& queue, unsigned slot,
                                  unsigned* link) {
  const overlap_note& own = note_at(run, queue, slot);
  for (;;) {
    unsigned next = load_fresh(link);
    if (next == 0 && own.written) next = atomicCAS(link, 0U, slot + 1);
    if (next == 0) return;
    overlap_note& other = note_at(run, queue, next - 1);
    if (own.bytes.begin < other.bytes.end() && other.bytes.begin < own.bytes.end()) {
      return raise_overlap(run, own, other);
    }
    link = &other.child[own.bytes.begin < other.bytes.begin ? 0 : 1];
  }
}

__device__ inline void check_single_rows(run_state* run, const closed_queue& queue,
                                         unsigned& root) {
  const auto count = queue.counter.records();
  // Notes mostly come sorted, which would make the tree a list.
  const shuffle order{count, 1};

  if (threadIdx.x == 0) root = 0;
#pragma unroll 1
  for (int pass = 0; pass < 2; ++pass) {
    __syncthreads();
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
      const unsigned slot = order(i);
      if (note_at(run, queue, slot).written == (pass == 0)) place_note(run, queue, slot, &root);
    }
  }
}

/// Each record of `others`, which may be the same queue, against each of `many_rows`.
__device__ inline void check_pairs(run_state* run, const closed_queue& many_rows,
                                   const closed_queue& others) {
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < others.counter.records(); i += blockDim.x) {
    const overlap_note& one = note_at(run, others, i);
    const unsigned end = &others == &many_rows ? i : many_rows.counter.records();
#pragma unroll 1
    for (unsigned k = 0; k < end; ++k) {
      const overlap_note& other = note_at(run, many_rows, k);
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
    if (wave[i].type.kind == task_kind::overlap_note && wave[i].type.tiled) many_rows = &wave[i];
  }
#pragma unroll 1
  for (unsigned i = 0; i < queues; ++i) {
    if (wave[i].type.kind != task_kind::overlap_note) continue;
    if (!wave[i].type.tiled) check_single_rows(run, wave[i], root);
    if (many_rows != nullptr) check_pairs(run, *many_rows, wave[i]);
  }
}

}  // namespace cdp::detail
