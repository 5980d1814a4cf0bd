// What each kind of queue asks of the device runtime.
#pragma once

#include <cdp/detail/block_tasks.cuh>
#include <cdp/detail/issue_transfer.cuh>
#include <cdp/detail/launch_tasks.cuh>
#include <cdp/detail/min_max.hpp>
#include <cdp/detail/resident.cuh>

namespace cdp::detail {

// A wide drain fills the GPU up to `max_rounds` times over, which evens out bodies of uneven cost,
// but only with blocks long enough that the search for their first record is a small part of them.
constexpr unsigned blocks_per_multiprocessor = 8;
constexpr u64 max_rounds = 8;
constexpr u64 items_per_round_block = 4096;

/// The library's own bodies move enough for each item that short blocks pay.
__device__ inline u64 most_items_per_block(const queue_type& type) {
  if (type.heavy_items) return wide_threads;
  if (is_transfer(type.kind)) return type.tiled ? 1024 : 2048;
  return max_items_per_block;
}

__device__ inline unsigned items_per_block(const queue_type& type, u64 items,
                                           unsigned multiprocessors) {
  const u64 resident = u64{multiprocessors} * blocks_per_multiprocessor;
  const u64 rounds = min_of(items / (resident * items_per_round_block) + 1, max_rounds);
  const u64 even = round_up((items - 1) / (resident * rounds) + 1, wide_threads);
  const u64 least = round_up(items / max_grid_blocks + 1, wide_threads);
  return static_cast<unsigned>(max_of(min_of(even, most_items_per_block(type)), least));
}

__device__ inline problem as_problem(cudaError_t status) {
  return status == cudaSuccess ? problem{}
                               : problem{cause::runtime_refused, static_cast<u64>(status)};
}

/// A child grid that is about to be launched.
struct child_grid {
  const void* kernel;
  dim3 grid;
  dim3 block;
  unsigned shared_bytes;
};

/// `write(buffer)` stores the kernel's parameters.
template <class Write>
__device__ __forceinline__ problem launch_grid(const child_grid& child, cudaStream_t stream,
                                               const Write& write) {
  // The calls that <<<>>> compiles to. They take any kernel, and return their own status.
  void* buffer = cudaGetParameterBufferV2(const_cast<void*>(child.kernel), child.grid, child.block,
                                          child.shared_bytes);
  if (buffer == nullptr) {
    const cudaError_t status = cudaGetLastError();
    return as_problem(status == cudaSuccess ? cudaErrorLaunchPendingCountExceeded : status);
  }
  write(buffer);
  return as_problem(cudaLaunchDeviceV2(buffer, stream));
}

__device__ inline void copy_parameters(void* buffer, const launch_record& record) {
  const void* parameters = &record + 1;
  const unsigned bytes = record.parameter_bytes;
  const unsigned words = bytes / sizeof(unsigned);
  for (unsigned i = 0; i < words; ++i) {
    memcpy(static_cast<unsigned*>(__builtin_assume_aligned(buffer, 4)) + i,
           static_cast<const unsigned*>(__builtin_assume_aligned(parameters, 4)) + i,
           sizeof(unsigned));
  }
  for (unsigned i = words * sizeof(unsigned); i < bytes; ++i) {
    static_cast<char*>(buffer)[i] = static_cast<const char*>(parameters)[i];
  }
}

__device__ inline queue_view view_of(const workspace_layout& layout, const closed_queue& queue) {
  return {layout.ledger + queue.first_page, queue.counter, queue.type.tiled ? tile_shift : 0};
}

/// The items of `spawn`, `then` and block tasks. Those of any other queue are the library's own.
__device__ inline u64 users_items(const closed_queue& queue) {
  const queue_type& type = queue.type;
  const bool are_users = type.kind <= task_kind::blocks && !type.heavy_items;
  return are_users
             ? (queue.counter >> slot_bits << (type.tiled ? tile_shift : 0)) - queue.missing_items
             : 0;
}

/// Whether a wave of this queue alone can start in the resident kernel.
__device__ inline bool is_narrow(const workspace_layout& layout, const closed_queue& queue) {
  return layout.fits_resident_grid && queue.type.resident_kernel != nullptr &&
         view_of(layout, queue).items() <= narrow_items;
}

__device__ inline unsigned launches_for(const closed_queue& queue) {
  const task_kind kind = queue.type.kind;
  if (kind == task_kind::range) return 0;
  if (kind == task_kind::blocks) return ((queue.counter >> slot_bits) - 1) / max_grid_blocks + 1;
  const bool each_alone = kind == task_kind::launch || kind == task_kind::stream ||
                          kind == task_kind::cub || uses_runtime(queue);
  return each_alone ? queue.counter & slot_mask : 1;
}

/// How the scheduler wants the running wave issued.
struct issue_settings {
  cudaStream_t stream;
  bool resident;
  unsigned last_turn;
  unsigned shuffle_key;
};

/// What a trace changes for one child.
struct child_route {
  cudaStream_t stream;
  trace_record* traced;
  bool is_followed;  // By a kernel that marks its end.
};

/// Sizes the grid for launch `index` of a queue whose kernel is the library's.
__device__ inline child_grid plan_drain(const workspace_layout& layout, const closed_queue& queue,
                                        unsigned index, const issue_settings& settings,
                                        drain_parameters& parameters) {
  const queue_type& type = queue.type;
  const u64 items = parameters.queue.items();
  child_grid child{type.wide_kernel, 1, 1, 0};
  if (settings.resident) {
    child = {type.resident_kernel, resident_grid, max_resident_threads, 0};
  } else if (type.kind == task_kind::stream || type.kind == task_kind::cub) {
    parameters.first = index;
  } else if (type.kind == task_kind::blocks) {
    parameters.first = index * max_grid_blocks;
    child.grid.x = static_cast<unsigned>(min_of(items - parameters.first, max_grid_blocks));
    child.block.x = type.threads;
    child.shared_bytes = queue.demand;
  } else {
    parameters.items_per_block = items_per_block(type, items, layout.multiprocessors);
    child.grid.x = static_cast<unsigned>((items - 1) / parameters.items_per_block + 1);
    child.block.x = wide_threads;
  }
  if (layout.mode.strict) {
    parameters.order = {child.grid.x, settings.shuffle_key};
    if (type.kind == task_kind::blocks) child.grid.x = pair_shuffle{child.grid.x, 0}.blocks();
  }
  return child;
}

/// For a grid whose needs the library does not control. A resident one takes what threads it can.
__device__ inline problem fit_grid(child_grid& child, bool resident, std::size_t& static_shared) {
  cudaFuncAttributes attributes;
  const cudaError_t status = cudaFuncGetAttributes(&attributes, child.kernel);
  if (status != cudaSuccess) return as_problem(status);
  static_shared = attributes.sharedSizeBytes;
  const auto most = static_cast<unsigned>(attributes.maxThreadsPerBlock);
  while (resident && child.block.x > most) child.block.x /= 2;
  const unsigned threads = child.block.x * child.block.y * child.block.z;
  return threads > most ? problem{cause::block_over_budget, threads, most} : problem{};
}

/// Issues launch number `index` of those that `queue` needs. False after a fault.
__device__ inline bool issue(run_state* run, const workspace_layout& layout,
                             const closed_queue& queue, unsigned index,
                             const issue_settings& settings, child_route route) {
  const task_kind kind = queue.type.kind;
  origin from = queue.type.first_call;
  problem found;
  if (uses_runtime(queue)) {
    found = as_problem(
        issue_transfer(kind, record_address(run, layout.ledger, queue, index), route.stream));
  } else {
    drain_parameters own{
        run, view_of(layout, queue), route.traced, 0, {}, 0, settings.last_turn, 0, layout.mode};
    const launch_record* record = nullptr;
    child_grid child{};
    if (kind == task_kind::launch) {
      record = static_cast<launch_record*>(record_address(run, layout.ledger, queue, index));
      child = {record->kernel,
               record->grid,
               {record->block.x, record->block.y, record->block.z},
               record->shared_bytes};
      from = record->from;
    } else {
      child = plan_drain(layout, queue, index, settings, own);
    }

    std::size_t static_shared = 0;
    if (kind == task_kind::launch || settings.resident || child.shared_bytes != 0) {
      found = fit_grid(child, settings.resident, static_shared);
    }
    const bool needs_opt_in = static_shared + child.shared_bytes > max_block_shared_bytes;
    if (needs_opt_in && kind == task_kind::blocks) {
      found = {cause::too_much_block_shared, child.shared_bytes};
    }
    if (found.what == cause::none) {
      found = launch_grid(child, route.stream, [&](void* buffer) {
        if (record != nullptr) {
          copy_parameters(buffer, *record);
        } else {
          *static_cast<drain_parameters*>(buffer) = own;
        }
      });
    }
    // The device cannot ask what a user's kernel has opted in to, so only a refusal tells.
    if (needs_opt_in && found.what == cause::runtime_refused &&
        !may_mean_full_pool(static_cast<cudaError_t>(found.value))) {
      found = {cause::too_much_shared, child.shared_bytes};
    }
  }
  return !refused({run}, from, found);
}

}  // namespace cdp::detail
