// Narrow waves of one body type, run back to back by one cluster (one block before sm_90), with a
// barrier in place of each launch.
#pragma once

#include <cdp/detail/append.cuh>
#include <cdp/detail/drain.cuh>

// By the macro, not by the device: code built for sm_80 also runs on later GPUs.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define CDP_DETAIL_RESIDENT_BLOCKS 8
#define CDP_DETAIL_RESIDENT_CLUSTER __cluster_dims__(CDP_DETAIL_RESIDENT_BLOCKS, 1, 1)
#else
#define CDP_DETAIL_RESIDENT_BLOCKS 1
#define CDP_DETAIL_RESIDENT_CLUSTER
#endif

namespace cdp::detail {

constexpr unsigned resident_blocks = CDP_DETAIL_RESIDENT_BLOCKS;
constexpr unsigned max_resident_threads = resident_blocks == 1 ? 1024 : 512;

/// A wave of more items gains more from the whole GPU than a launch costs.
constexpr unsigned narrow_items = 2 * resident_blocks * max_resident_threads;

/// Keeps `task_site::turn` from wrapping. The scheduler simply starts the kernel again.
constexpr unsigned max_resident_turns = 1U << 30;

/// Also makes every thread's earlier writes visible to all the others.
__device__ __forceinline__ void resident_barrier() {
#if CDP_DETAIL_RESIDENT_BLOCKS > 1
  asm volatile("barrier.cluster.arrive.release;\n\tbarrier.cluster.wait.acquire;" ::: "memory");
#else
  __syncthreads();
#endif
}

/// The barrier empties the L1 cache. A turn's time is its chain of dependent misses, so this
/// overlaps those on the library's own data with the read of the counters.
__device__ __forceinline__ void warm_cache(run_state* run, unsigned pool_pages) {
  constexpr unsigned sector_bytes = 32;
  constexpr unsigned head_sectors = 256 / sector_bytes;  // The layout, and the start of the input.
  if (threadIdx.x >= head_sectors + 2 * resident_banks) return;
  const void* address = reinterpret_cast<char*>(run) + std::size_t{threadIdx.x} * sector_bytes;
  if (threadIdx.x >= head_sectors) {
    address = page_table(run, keyed_queues + (threadIdx.x - head_sectors), pool_pages);
  }
  asm volatile("prefetch.L1 [%0];" ::"l"(address));
}

/// `Tag::type` is the body; see `body_queue_type`.
///
/// Turn t appends to bank t, reads bank t - 1, and clears bank t + 1, so one barrier a turn is
/// enough: what decides the next turn no longer changes once a thread is past the barrier, and all
/// threads decide alike.
///
/// No launch bounds: they would spill a heavy body, or fail to link against one. The scheduler
/// asks how many threads the kernel can have.
template <class Tag>
__global__ void CDP_DETAIL_RESIDENT_CLUSTER drain_resident(const drain_parameters parameters) {
  __shared__ u64 headers[max_resident_threads + 1];
  run_state* run = parameters.run;
  const bool leads = blockIdx.x == 0 && threadIdx.x == 0;
  const unsigned pool_pages = run->layout.pool_pages;
  const auto clear_bank = [run](unsigned turn) {
    run->queues[resident_queue(turn, false)].counter = 0;
    run->queues[resident_queue(turn, true)].counter = 0;
  };

  task_site site{run, reinterpret_cast<const void*>(&drain_wide<Tag>)};
  for (queue_view queue = parameters.queue;; ++site.turn) {
    if (leads) clear_bank(site.turn + 1);

    const auto items = static_cast<unsigned>(queue.items());
    const unsigned warps_each = (items - 1) / (resident_blocks * warp_lanes) + 1;
    const unsigned begin = blockIdx.x * warps_each * warp_lanes;
    if (begin < items) {
      drain_items<typename Tag::type>(site, queue, begin, min(items - begin, warps_each * warp_lanes),
                                      headers, blockDim.x);
    }
    resident_barrier();

    warm_cache(run, pool_pages);
    const u64 forked = run->queues[resident_queue(site.turn, false)].counter;
    const u64 joined = run->queues[resident_queue(site.turn, true)].counter;
    const unsigned must_leave = run->leave_resident[site.turn % resident_banks];
    queue = {page_table(run, resident_queue(site.turn, joined != 0), pool_pages), forked | joined, 0};
    // With both forks and continuations, the continuations must wait on the scheduler's stack.
    if (must_leave != 0 || (forked == 0) == (joined == 0) || queue.items() > narrow_items ||
        site.turn == max_resident_turns) {
      break;
    }
  }

  if (leads) {
    // What the last turn appended stays open, for the scheduler.
    for (unsigned side = 0; side < 2; ++side) {
      const bool joins = side == 1;
      queue_type& type = run->queues[resident_queue(site.turn, joins)].type;
      type = run->layout.stack[run->schedule.stack_size - 1].type;
      type.joins = joins;
      type.tiled = false;
    }
    for (unsigned later = 1; later < resident_banks; ++later) clear_bank(site.turn + later);
    run->schedule.totals.waves += site.turn;
    run->schedule.totals.resident_waves += site.turn;
  }
}

}  // namespace cdp::detail

#undef CDP_DETAIL_RESIDENT_BLOCKS
#undef CDP_DETAIL_RESIDENT_CLUSTER
