// All that strict mode changes in the verbs.
#pragma once

#include <cdp/detail/queue/append.cuh>
#include <cdp/detail/workers/captures.cuh>
#include <cdp/detail/workers/overlap_notes.cuh>

namespace cdp::detail {

/// Whether a fork may run in its calling warp.
__device__ __forceinline__ bool may_run_at_once(const task_site& site) {
  return !site.mode.strict && site.place != task_place::program;
}

template <bool ManyRows = false>
__device__ __forceinline__ void queue_note(const task_site& site, const origin& from,
                                           const row_set& bytes, bool written) {
  queue_type type{};
  type.first_call = from;
  type.record_bytes = sizeof(overlap_note);
  type.kind = task_kind::overlap_note;
  type.is_keyed_by_size = true;
  type.tiled = ManyRows;
  void* record = append(site, type, 1U).record;
  if (record != nullptr) *static_cast<overlap_note*>(record) = {bytes, from, {0, 0}, written};
}

/// For bytes that a copy or a fill will touch.
__device__ __forceinline__ void note_bytes(const task_site& site, const origin& from,
                                           const char* first, u64 bytes, bool written) {
  if (site.mode.strict) {
    queue_note(site, from, {reinterpret_cast<u64>(first), bytes, bytes, 1}, written);
  }
}

__device__ __forceinline__ void note_rows(const task_site& site, const origin& from,
                                          const row_set& bytes, bool written) {
  if (!site.mode.strict) return;
  if (bytes.rows > most_rows_noted_singly) return queue_note<true>(site, from, bytes, written);
#pragma unroll 1
  for (u64 row = 0; row < bytes.rows; ++row) {
    queue_note(site, from, {bytes.begin + row * bytes.pitch, bytes.width, bytes.width, 1}, written);
  }
}

}  // namespace cdp::detail
