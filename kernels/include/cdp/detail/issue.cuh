// The only calls of the device runtime: one child grid or one copy for each.
#pragma once

#include <cdp/detail/resident.cuh>
#include <cdp/detail/runtime_tasks.cuh>

namespace cdp::detail {

// A wide drain fills the GPU up to `max_rounds` times over, which evens out bodies of uneven cost,
// but only with blocks long enough that the search for their first record is a small part of them.
constexpr unsigned blocks_per_multiprocessor = 8;
constexpr u64 max_rounds = 8;
constexpr u64 items_per_round_block = 4096;

__device__ inline unsigned items_per_block(u64 items, unsigned multiprocessors) {
  const u64 resident = u64{multiprocessors} * blocks_per_multiprocessor;
  const u64 rounds = min(items / (resident * items_per_round_block) + 1, max_rounds);
  const u64 even = round_up((items - 1) / (resident * rounds) + 1, wide_threads);
  return static_cast<unsigned>(min(even, u64{max_items_per_block}));
}

__device__ inline problem as_problem(cudaError_t status) {
  return status == cudaSuccess ? problem{}
                               : problem{cause::runtime_refused, static_cast<u64>(status)};
}

/// `parameters` is 4-byte aligned.
__device__ inline problem launch_grid(const void* kernel, dim3 grid, dim3 block,
                                      unsigned shared_bytes, const void* parameters, unsigned bytes,
                                      cudaStream_t stream) {
  // The calls that <<<>>> compiles to. They take any kernel, and return their own status.
  void* buffer = cudaGetParameterBufferV2(const_cast<void*>(kernel), grid, block, shared_bytes);
  if (buffer == nullptr) {
    const cudaError_t status = cudaGetLastError();
    return as_problem(status == cudaSuccess ? cudaErrorLaunchPendingCountExceeded : status);
  }
  const unsigned words = bytes / sizeof(unsigned);
  for (unsigned i = 0; i < words; ++i) {
    memcpy(static_cast<unsigned*>(__builtin_assume_aligned(buffer, 4)) + i,
           static_cast<const unsigned*>(__builtin_assume_aligned(parameters, 4)) + i,
           sizeof(unsigned));
  }
  for (unsigned i = words * sizeof(unsigned); i < bytes; ++i) {
    static_cast<char*>(buffer)[i] = static_cast<const char*>(parameters)[i];
  }
  return as_problem(cudaLaunchDeviceV2(buffer, stream));
}

__device__ inline queue_view view_of(const workspace_layout& layout, const closed_queue& queue) {
  return {layout.ledger + queue.first_page, queue.counter, queue.type.tiled ? tile_shift : 0};
}

/// Whether a wave of this queue alone can start in the resident kernel.
__device__ inline bool is_narrow(const workspace_layout& layout, const closed_queue& queue) {
  return queue.type.resident_kernel != nullptr && view_of(layout, queue).items() <= narrow_items;
}

__device__ inline problem issue_drain(run_state* run, const workspace_layout& layout,
                                      const closed_queue& queue, bool resident) {
  drain_parameters parameters{run, view_of(layout, queue), 0, 0};
  const void* kernel = resident ? queue.type.resident_kernel : queue.type.wide_kernel;
  unsigned blocks = resident_grid;
  unsigned threads = wide_threads;
  if (resident) {
    cudaFuncAttributes attributes;
    const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel);
    if (status != cudaSuccess) return as_problem(status);
    threads = max_resident_threads;
    while (threads > static_cast<unsigned>(attributes.maxThreadsPerBlock)) threads /= 2;
  } else {
    const u64 items = parameters.queue.items();
    parameters.items_per_block = items_per_block(items, layout.multiprocessors);
    blocks = static_cast<unsigned>((items - 1) / parameters.items_per_block + 1);
  }
  return launch_grid(kernel, blocks, threads, 0, &parameters, sizeof parameters,
                     cudaStreamFireAndForget);
}

__device__ inline problem issue_launch(const launch_record& child) {
  cudaFuncAttributes attributes;
  const cudaError_t status = cudaFuncGetAttributes(&attributes, child.kernel);
  if (status != cudaSuccess) return as_problem(status);
  const dim3 block(child.block.x, child.block.y, child.block.z);
  const unsigned threads = block.x * block.y * block.z;
  const auto most = static_cast<unsigned>(attributes.maxThreadsPerBlock);
  if (threads > most) return {cause::block_over_budget, threads, most};
  const problem found = launch_grid(child.kernel, child.grid, block, child.shared_bytes, &child + 1,
                                    child.parameter_bytes, cudaStreamFireAndForget);
  // The device cannot ask what a kernel has opted in to, so only a refusal tells.
  constexpr std::size_t shared_without_opt_in = std::size_t{48} << 10;
  const bool shared_is_cause =
      found.what != cause::none && found.value != cudaErrorLaunchPendingCountExceeded &&
      attributes.sharedSizeBytes + child.shared_bytes > shared_without_opt_in;
  return shared_is_cause ? problem{cause::too_much_shared, child.shared_bytes} : found;
}

__device__ inline problem issue_copy(const copy_record& copy) {
  return as_problem(cudaMemcpyAsync(copy.destination, copy.source, copy.bytes,
                                    cudaMemcpyDeviceToDevice, cudaStreamFireAndForget));
}

/// Issues launch number `index` of those that `queue` needs. False after a fault.
__device__ inline bool issue(run_state* run, const workspace_layout& layout,
                             const closed_queue& queue, unsigned index, bool resident) {
  if (queue.type.kind == task_kind::body) {
    return !refused({run}, queue.type.first_call, issue_drain(run, layout, queue, resident));
  }
  const unsigned per_page = page_bytes / queue.type.record_bytes;
  const void* record = page_address(run, layout.ledger[queue.first_page + index / per_page]) +
                       std::size_t{index % per_page} * queue.type.record_bytes;
  if (queue.type.kind == task_kind::copy) {
    const auto& copy = *static_cast<const copy_record*>(record);
    return !refused({run}, copy.from, issue_copy(copy));
  }
  const auto& child = *static_cast<const launch_record*>(record);
  return !refused({run}, child.from, issue_launch(child));
}

}  // namespace cdp::detail
