// Running one task after another in the same threads.
//
// A thread that leaves a body early cannot exit, so it goes on arriving at the task's barriers
// until it finds one at which no thread was still in the body. The threads that a real block has
// over the task's size do the same.
//
// A task that is all of its real block, and its last, needs none of that: its threads just exit.
#pragma once

#include <cdp/detail/base/index_map.cuh>
#include <cdp/detail/memory/seats.cuh>
#include <cdp/detail/workers/body.cuh>

namespace cdp::detail {

template <unsigned X, unsigned Y = 1, unsigned Z = 1>
struct block_shape {
  static constexpr unsigned threads = min_of(u64{X} * Y * Z, 1U << 20);
  static constexpr bool is_flat = Y == 1 && Z == 1;

  /// For `__launch_bounds__`, where 0 is none. A bound shrinks a child's carve-out (see
  /// primer.cuh), and any body fits 256 threads.
  static constexpr unsigned bound = threads <= 256 ? 0 : threads;

  [[nodiscard]] __device__ __forceinline__ static index place_of(unsigned rank) {
    if constexpr (is_flat) return {rank, 0, 0};
    return {rank % X, Z == 1 ? rank / X : rank / X % Y, Z == 1 ? 0 : rank / X / Y};
  }
};

/// One call of block tasks.
template <class Body>
struct block_call {
  using traced_as = Body;
  Body body;
  index_map places;
  u64 tasks;
  u64 shared_bytes;
};

template <class Body>
__host__ __device__ __forceinline__ block_call<Body> call_of(const extent& tasks, const Body& body,
                                                             std::size_t shared_bytes) {
  return {body, index_map(tasks), tasks.count(), shared_bytes};
}

template <class Shape, class Body>
__device__ constexpr void check_handle_body() {
  check_storable<Body>();
  static_assert(Shape::threads % warp_lanes == 0,
                "cdpkit: a cdp::block has whole warps; make its threads a multiple of 32.");
}

__device__ __forceinline__ task_header::mark& last_mark(const task_state& task) {
  return task.header->marks[task.barriers % 2];
}

/// For a task of one warp: a barrier, and the lanes that were still in the body.
__device__ __forceinline__ unsigned sync_lanes(bool is_working) {
  full_warp().sync();
  const unsigned working = full_warp().ballot(is_working);
#if defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ < 13
  // If the result is unused, ptxas 12.0 drops this lane's vote, which lanes elsewhere need.
  keep_value(working);
#endif
  return working;
}

/// For a thread that is in the body.
__device__ __forceinline__ void sync_task(task_state& task) {
  if (task.threads == warp_lanes) return static_cast<void>(sync_lanes(true));
  if (!task.threads_exit) {
    ++task.barriers;
    store_fresh(&last_mark(task).working, task.barriers);
  }
  loose_barrier();
}

/// For a task of several warps, after a barrier.
__device__ __forceinline__ bool is_broken(const task_state& task) {
  return load_fresh(task.site.in_crew() ? &task.site.desk().is_broken : &task.header->is_broken) !=
         0;
}

/// The same as `sync_task`, and whether every thread was there.
__device__ __forceinline__ bool sync_all(task_state& task) {
  if (task.threads == warp_lanes) return sync_lanes(true) == whole_warp;
  sync_task(task);
  return (task.threads_exit || load_fresh(&last_mark(task).left) != task.barriers) &
         !is_broken(task);
}

/// For one thread, before a barrier.
__device__ __forceinline__ void clear_marks(task_header& header) {
#pragma unroll
  for (task_header::mark& each : header.marks) {
    store_fresh(&each.working, 0);
    store_fresh(&each.left, 0);
  }
}

/// What the threads of a task do after its body.
enum class task_end : bool { wait, exit };

/// For every thread of a slot, or of the real block if that has just one.
template <class Shape, task_end End = task_end::wait>
class task_runner {
 public:
  static constexpr bool is_packed = Shape::threads == warp_lanes;

  /// The thread's slot in its real block.
  [[nodiscard]] __device__ __forceinline__ static unsigned own_slot() {
    return is_packed ? threadIdx.x / warp_lanes : 0;
  }

  /// The block is number `block` of its grid, and its slots start at `memory`.
  __device__ __forceinline__ task_runner(const task_site& site, unsigned block, char* memory,
                                         unsigned slot_bytes)
      : task_runner(site, block * tasks_per_row(Shape::threads) + own_slot(),
                    reinterpret_cast<task_header*>(slot_in(memory, slot_bytes)),
                    slot_in(memory, slot_bytes) + task_header_bytes(Shape::threads)) {}

  __device__ __forceinline__ task_runner(const task_site& site, unsigned slot, task_header* header,
                                         char* shared)
      : task_{site, header, shared, Shape::threads, is_packed ? this_lane() : threadIdx.x, slot} {
    if (is_packed) return;
    if (!site.in_crew()) task_.site.own = header;
    task_.threads_exit = End == task_end::exit;
    if (task_.rank == 0) {
      if (!task_.threads_exit) clear_marks(*header);
      store_fresh(&header->is_broken, 0);
    }
    loose_barrier();
    if (site.in_crew()) leave_if_broken();
  }

  /// Whether its last task has left anything for the scheduler, apart from what a context did.
  [[nodiscard]] __device__ bool needs_scheduler() const { return task_.has_scratch; }

  /// With `task_end::wait`, it ends with a barrier.
  template <class Body>
  __device__ __forceinline__ void run(const block_call<Body>& call, const index& place) {
    task_.shared_bytes = static_cast<unsigned>(call.shared_bytes);
    task_.shared_used = 0;
    task_.has_scratch = false;
    const bool takes_part =
        is_packed || Shape::threads >= crew_threads || task_.rank < Shape::threads;
    if (takes_part) {
      block own(&task_, place, Shape::place_of(task_.rank));
      if constexpr (callable_with<Body, context&, block&>) {
        context ctx(task_.site);
        call.body(ctx, own);
      } else {
        call.body(own);
      }
    }
    // To a collective that others have still to call, this thread is now missing.
    if (task_.threads_exit) return store_fresh(&task_.header->is_broken, 1);
    await_others(takes_part);
    if (task_.has_scratch && task_.rank == 0) leave_seats(task_.site.run, task_.header->held.seat);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ static char* slot_in(char* memory, unsigned slot_bytes) {
    const unsigned offset = own_slot() * slot_bytes;
    return memory + offset;
  }

  __device__ __forceinline__ void await_others([[maybe_unused]] bool takes_part) {
    if constexpr (is_packed) {
      // False, but not a constant: CUDA 12.0 would take the vote for 0, as if all lanes were here.
      const bool is_working = task_.shared_bytes == ~0U;
      while (rarely(sync_lanes(is_working) != 0)) {
      }
      if (rarely(full_warp().ballot(true) != whole_warp)) end_thread();
    } else {
      do {
        ++task_.barriers;
        if (takes_part) store_fresh(&last_mark(task_).left, task_.barriers);
        loose_barrier();
      } while (rarely(load_fresh(&last_mark(task_).working) == task_.barriers));
      leave_if_broken();
    }
  }

  /// Another task may break the block at any time, so threads can disagree. Only by exiting can one
  /// leave no other waiting.
  __device__ __forceinline__ void leave_if_broken() const {
    if (rarely(is_broken(task_))) end_thread();
  }

  task_state task_;
};

}  // namespace cdp::detail
