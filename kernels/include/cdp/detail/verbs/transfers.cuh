// The path of `stage`, `stage_2d`, `fill` and `fill_2d`: into the calling warp, or into a queue.
// Only the scheduler knows how many a wave has, so it chooses the engine; see
// workers/transfer_tasks.cuh.
#pragma once

#include <cdp/detail/report/warp_copies.cuh>
#include <cdp/detail/verbs/checks.cuh>
#include <cdp/detail/verbs/loops.cuh>
#include <cdp/detail/workers/runtime_limits.cuh>

namespace cdp::detail {

/// Fewer than for a loop: a warp has only one chunk a lane in flight, and few warps may be calling.
constexpr unsigned shared_chunks_per_lane = 4;
constexpr unsigned always_shared_chunks = 9;  // 128 bytes, at any alignment.

__device__ __forceinline__ u64 saturated_product(u64 a, u64 b) {
  return __umul64hi(a, b) != 0 ? ~u64{0} : a * b;
}

/// A copy from a `__grid_constant__` parameter cannot wait for another grid.
template <class Span>
__device__ __forceinline__ bool must_run_now([[maybe_unused]] const Span& span) {
  if constexpr (std::is_same_v<Span, copy_span>) {
    return is_in_parameter(span.source);
  } else if constexpr (std::is_same_v<Span, pitched<copy_span>>) {
    return is_in_parameter(span.first_row.source);
  } else {
    return false;
  }
}

/// Runs or queues `items` items of `body`, which may be none.
template <class Body>
__device__ __forceinline__ void fork_transfer(const task_site& site, task_kind kind, u64 items,
                                              const Body& body, const origin& from) {
  // The runtime's copy is a launch, which would break up the crew.
  const bool stays_in_crew = site.in_crew() && site.mode.engine == copy_engine::automatic;
  const copy_engine engine =
      runtime_can(body) && !stays_in_crew ? site.mode.engine : copy_engine::kernel;
  const lane_group arrived = lane_group::arrived();
  const bool may_share = may_run_at_once(site) && engine != copy_engine::runtime;
  const bool is_short =
      items <=
          (may_share ? max_of(shared_chunks_per_lane * arrived.size(), always_shared_chunks) : 0) ||
      must_run_now(body);
  const unsigned shared = __popc(arrived.ballot(is_short && items != 0));
  if (shared != 0 && arrived.across_yields().is_last()) {
    count_warp_copies(site.run, shared);
  }
  share(site, arrived.mask, is_short ? static_cast<unsigned>(items) : 0, body);
  if (is_short) return;

  auto type = body_queue_type<Body>(from, false);
  type.kind = kind;
  type.engine = engine;
  if (engine == copy_engine::kernel && call_directly(site, type, items, body)) return;
  const reservation place = enqueue_mixed(site, type, items, body);
  // A longer queue goes to the kernel anyway, and its callers need not meet on this word.
  if (place.record != nullptr && place.slot < few_transfers && runtime_overreads(body)) {
    store_fresh(&site.run->queues.open[place.queue].greatest_need, 1);
  }
}

__device__ __forceinline__ row_set rows_at(const char* first, u64 pitch, u64 width, u64 rows) {
  return {reinterpret_cast<u64>(first), pitch, width, rows};
}

template <class Span>
__device__ __forceinline__ problem check_span_pointers(const Span& span) {
  const problem found = check_pointer(span.destination, destination_operand, pointer_use::written);
  if constexpr (std::is_same_v<Span, copy_span>) {
    if (found.what == cause::none) {
      return check_pointer(span.source, source_operand, pointer_use::copied);
    }
  }
  return found;
}

template <class Span>
__device__ __forceinline__ void transfer(const task_site& site, const Span& span,
                                         const origin& from) {
  constexpr bool copies = std::is_same_v<Span, copy_span>;
  problem found = check_span_pointers(span);
  if constexpr (copies) {
    if (found.what == cause::none) found = check_overlap(span.destination, span.source, span.bytes);
  }
  const bool runs = span.bytes != 0 && !raise_any(site, from, found);
  if (runs) {
    note_bytes(site, from, span.destination, span.bytes, true);
    if constexpr (copies) note_bytes(site, from, span.source, span.bytes, false);
  }
  fork_transfer(site, copies ? task_kind::copy : task_kind::fill, runs ? span.items() : 0, span,
                from);
}

template <class Span>
__device__ __forceinline__ void transfer_2d(const task_site& site, const Span& first_row,
                                            u64 destination_pitch, u64 source_pitch, u64 rows,
                                            const origin& from) {
  constexpr bool copies = std::is_same_v<Span, copy_span>;
  const pitched<Span> body{first_row, destination_pitch, source_pitch, rows,
                           destination_pitch % chunk_bytes == 0
                               ? first_row.items()
                               : first_row.items_at_any_alignment()};
  const u64 items = saturated_product(body.row_items, rows);
  const u64 width = first_row.bytes;
  const u64 least_pitch = min_of(destination_pitch, source_pitch);
  const u64 most_pitch = max_of(destination_pitch, source_pitch);

  const row_set written = rows_at(first_row.destination, destination_pitch, width, rows);
  [[maybe_unused]] row_set read{};
  if constexpr (copies) read = rows_at(first_row.source, source_pitch, width, rows);

  bool runs = width != 0 && rows != 0;
  if (runs) {
    problem found = check_span_pointers(first_row);
    if (least_pitch < width) found = {cause::pitch_too_small, least_pitch, width};
    if (saturated_product(most_pitch, rows) >= max_items) {
      found = {cause::too_many_items, max_of(most_pitch, rows)};
    }
    if (copies && found.what == cause::none && rows_overlap(written, read)) {
      found = {cause::rows_overlap};
    }
    runs = !raise_any(site, from, found);
  }
  if (runs) {
    note_rows(site, from, written, true);
    if constexpr (copies) note_rows(site, from, read, false);
  }
  fork_transfer(site, copies ? task_kind::copy_2d : task_kind::fill_2d, runs ? items : 0, body,
                from);
}

template <class T>
__device__ __forceinline__ auto span_filling(T* destination, const T& value, u64 count) {
#if defined(__CUDA_ARCH__)
  static_assert(
      std::is_trivially_copyable_v<T> && sizeof(T) <= max_body_bytes,
      "cdpkit: a fill's value must be trivially copyable and at most 256 bytes; use spawn "
      "for any other.");
#endif
  const u64 bytes = saturated_product(count, sizeof(T));
  if constexpr (chunk_bytes % sizeof(T) == 0) {
    fill_span span{reinterpret_cast<char*>(destination), bytes, {}};
#pragma unroll
    for (unsigned at = 0; at < chunk_bytes; at += sizeof(T)) {
      memcpy(reinterpret_cast<char*>(span.pattern) + at, static_cast<const void*>(&value),
             sizeof(T));
    }
    return span;
  } else {
    return element_span<T>{reinterpret_cast<char*>(destination), bytes, value};
  }
}

}  // namespace cdp::detail
