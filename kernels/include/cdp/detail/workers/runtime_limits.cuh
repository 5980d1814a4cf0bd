// Which copies and fills the device runtime gets right, and which it is also good at. Its faults
// are those of CUDA 13.0, and it reports none of them.
#pragma once

#include <cdp/detail/workers/spans.cuh>

namespace cdp::detail {

// Each runtime call is a launch, and from this size on its copy falls behind the kernel's.
constexpr unsigned few_transfers = 8;
constexpr u64 most_runtime_bytes = u64{32} << 20;

/// If not, the kernel takes it, whichever engine was asked for.
template <class Span>
__device__ __forceinline__ bool runtime_can(const Span& /*span*/) {
  return std::is_same_v<Span, copy_span>;
}

/// Its memset writes zeros, whatever value it is given.
__device__ __forceinline__ bool runtime_can(const fill_span& span) { return span.is_zero(); }

/// It skips some of any more rows.
template <class Span>
__device__ __forceinline__ bool runtime_can(const pitched<Span>& rows) {
  constexpr u64 max_rows = 65535;
  constexpr u64 max_pitch = 0x7fffffff;
  return runtime_can(rows.first_row) && rows.rows <= max_rows &&
         max_of(rows.destination_pitch, rows.source_pitch) <= max_pitch;
}

/// If so, the automatic choice is the kernel.
template <class Span>
__device__ __forceinline__ bool runtime_overreads(const Span& /*span*/) {
  return false;
}

/// It loads whole 8-byte words, also past the source's end, where the two sides differ in alignment
/// or the copy ends before the destination's first cache line does.
__device__ __forceinline__ bool runtime_overreads(const copy_span& span) {
  const unsigned end = misalignment(span.source + span.bytes);
  return (misalignment(span.source) ^ misalignment(span.destination)) % 8 != 0 ||
         (span.bytes < 256 && end % 8 != 0);
}

/// Only the last row's end matters: after any other comes more of the same allocation.
__device__ __forceinline__ bool runtime_overreads(const pitched<copy_span>& rows) {
  return runtime_overreads(rows.row(rows.rows - 1));
}

}  // namespace cdp::detail
