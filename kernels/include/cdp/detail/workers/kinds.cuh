// The one place that goes from a `task_kind` to its struct; see child.cuh.
#pragma once

#include <cdp/detail/workers/block_tasks.cuh>
#include <cdp/detail/workers/body_tasks.cuh>
#include <cdp/detail/workers/handle_tasks.cuh>
#include <cdp/detail/workers/launch_tasks.cuh>
#include <cdp/detail/workers/overlap_notes.cuh>
#include <cdp/detail/workers/reduction_tasks.cuh>
#include <cdp/detail/workers/scan_tasks.cuh>
#include <cdp/detail/workers/stream_tasks.cuh>
#include <cdp/detail/workers/transfer_tasks.cuh>
#include <cdp/detail/workers/transform_tasks.cuh>
#include <cdp/detail/workers/tree_tasks.cuh>

namespace cdp::detail {

/// Calls `visit` with the struct of the queue's kind.
template <class Visit>
__device__ __forceinline__ auto with_kind(const closed_queue& queue, const Visit& visit) {
  switch (queue.type.kind) {
    case task_kind::body: break;
    case task_kind::blocks: return visit(blocks_kind());
    case task_kind::handles: return visit(handles_kind());
    case task_kind::reduction: return visit(reduction_kind());
    case task_kind::transform: return visit(transform_kind());
    case task_kind::scan: return visit(scan_kind());
    case task_kind::tree: return visit(tree_kind());
    case task_kind::launch: return visit(launch_kind());
    case task_kind::stream: return visit(stream_kind());
    case task_kind::cub: return visit(cub_kind());
    case task_kind::overlap_note: return visit(overlap_note_kind());
    case task_kind::copy:
    case task_kind::copy_2d:
    case task_kind::fill:
    case task_kind::fill_2d: return visit(transfer_kind());
  }
  return visit(body_kind());
}

/// For a queue that has been closed.
__device__ inline void ask_kind(closed_queue& queue) {
  with_kind(queue, [&](auto kind) {
    using asked = decltype(kind);
    queue.pool_slots = asked::pool_slots;
    queue.signal = asked::signal_of(queue);
    queue.suits_crew = queue.type.drain != nullptr && asked::suits_crew(queue);
    queue.launches = asked::launches(queue);
  });
}

}  // namespace cdp::detail
