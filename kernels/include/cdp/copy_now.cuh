#pragma once

#include <cdp/detail/base/ptx.cuh>
#include <cdp/detail/workers/spans.cuh>

namespace cdp {

/// Copies at once, with the threads of a cooperative group: `this_thread()`, a tile,
/// `coalesced_threads()` or `this_thread_block()`. All of them must call it, with the same
/// arguments. It sees what any of them wrote before, and all of them see the copy when it returns.
///
/// Either side may be global or shared memory, at any alignment. It has no context, and so cannot
/// fault: as with `memcpy`, the two must be valid and must not overlap.
template <class Group, class To, class From>
__device__ __forceinline__ void copy_now(const Group& group, To&& destination, const From& source,
                                         std::size_t bytes) {
  const detail::copy_span span = detail::span_copying(destination, source, bytes);
  // A group of one thread has no barrier to keep the compiler from reordering differently typed
  // accesses.
  detail::compiler_barrier();
  group.sync();
  const detail::u64 chunks = bytes == 0 ? 0 : span.items();
#pragma unroll 1
  for (detail::u64 i = group.thread_rank(); i < chunks; i += group.size()) span(i);
  group.sync();
  detail::compiler_barrier();
}

}  // namespace cdp
