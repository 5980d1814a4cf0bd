// The definitions for run_calls.cuh, which includes this.
#pragma once

#include <cdp/detail/cuda/shared_memory.hpp>
#include <cdp/detail/executor/run_channel.hpp>
#include <cdp/detail/scheduler/crew.cuh>
#include <cdp/detail/scheduler/root.cuh>
#include <cdp/device.cuh>

namespace cdp::detail {

static_assert(batch_slots < executor_pool_slots);

CDP_DETAIL_DEFINED run_target open_channel(const executor_options& options, source_location where) {
  const profiler_range range("cdp::executor");
  const double deadline_ns = options.child_deadline.count() * 1e9;
  if (!(deadline_ns > 0)) {
    throw_bad_option(
        where,
        "was given a deadline that is not above zero. Set executor_options::child_deadline to the "
        "longest that a program's child may take.");
  }
  auto* channel = new run_channel(options, where);
  const workspace_layout& layout = channel->layout();
  const bool is_traced = layout.trace != nullptr;
  const bool root_may_launch = !is_traced && !layout.mode.strict && layout.max_waves != 0;
  return {channel,
          channel->device(),
          channel->stream(),
          channel->state(),
          layout.mode,
          crew_blocks(layout),
          layout.seed,
          is_traced,
          root_may_launch ? &layout.host->cancelled : nullptr,
          static_cast<u64>(min_of(deadline_ns, 1e18))};
}

CDP_DETAIL_DEFINED void close_channel(run_channel* channel) noexcept { delete channel; }

CDP_DETAIL_DEFINED void wait_for_runs(run_channel& channel) { channel.wait(); }

CDP_DETAIL_DEFINED bool wait_for_runs(run_channel& channel, double seconds) {
  return channel.wait_for(std::chrono::duration<double>(seconds));
}

CDP_DETAIL_DEFINED bool poll_runs(run_channel& channel) { return channel.poll("check"); }

CDP_DETAIL_DEFINED void cancel_runs(run_channel& channel) noexcept { channel.cancel(); }

CDP_DETAIL_DEFINED run_totals totals_of(const run_channel& channel) { return channel.totals(); }

CDP_DETAIL_DEFINED bool has_reported_crash(const run_channel& channel) {
  return channel.has_reported_crash();
}

CDP_DETAIL_DEFINED void refuse_run(problem found, verb called, source_location where) {
  throw to_error(found, called, where);
}

template <class Narrow = crew_signature, class Wide = wide_signature>
static void prepare_crew(run_channel& channel, const void* kernel, unsigned bytes) {
  if (!channel.is_new_crew(kernel)) return;
  opt_in(kernel, bytes);  // A body's static shared memory may take a crew past 48 KiB.
  for (const void* large :
       {kernel_address(&drain_large_handles<Narrow>), kernel_address(&drain_large_handles<Wide>)}) {
    opt_in(large, room_in(large, channel.layout().most_shared_bytes));
  }
}

CDP_DETAIL_DEFINED cudaError_t prepare_program(run_channel& channel, const void* kernel,
                                               unsigned shared_bytes, unsigned& stack_bytes) {
  prepare_crew(channel, kernel, shared_bytes);
  // CUDA raises the limit to what the linker found that a kernel needs.
  cudaFuncAttributes needs{};
  std::size_t limit = 0;
  cudaError_t status = cudaFuncGetAttributes(&needs, kernel);
  if (status == cudaSuccess) status = cudaDeviceGetLimit(&limit, cudaLimitStackSize);
  stack_bytes = static_cast<unsigned>(max_of(limit, needs.localSizeBytes));
  ignore(status);
  return status;
}

CDP_DETAIL_DEFINED void allow_shared(run_channel& channel, const void* kernel, unsigned threads,
                                     std::size_t bytes, source_location where) {
  const unsigned most =
      room_in(kernel, channel.layout().most_shared_bytes, task_header_bytes(threads));
  if (bytes > most) refuse_run({cause::over_card_shared, bytes, most}, verb::run_blocks, where);
  const unsigned variables = channel.layout().most_shared_bytes - most;
  if (variables + bytes > max_block_shared_bytes) opt_in(kernel, bytes);
}

CDP_DETAIL_DEFINED cudaError_t begin_run(run_channel& channel, cudaStream_t stream,
                                         source_location where) {
  const workspace_layout& layout = channel.layout();
  cudaError_t status = cudaSuccess;
  if (channel.begin_run(stream, where)) {
    status = launch_from_host(reset_workspace<>, {1, reset_threads}, stream, channel.state(),
                              layout, cleared_bytes(layout), channel.is_capturing());
  }
  if (status != cudaSuccess || !layout.mode.strict) return status;
  return launch_from_host(poison_allocations<>, {layout.multiprocessors, reset_threads}, stream,
                          channel.state());
}

CDP_DETAIL_DEFINED cudaError_t begin_trace(run_channel& channel, cudaStream_t stream,
                                           const root_call& root) {
  // CUDA loads a kernel at its first launch, and the device runtime with the first that uses it.
  // That takes a millisecond, which a trace would lay to the root. A failure here recurs, and is
  // reported, at the real launch.
  cudaFuncAttributes unused;
  ignore(cudaFuncGetAttributes(&unused, root.kernel));
  if (!channel.is_capturing() && channel.trace().is_first_run()) {
    launch_from_host(run_crew<>, {1, 1}, stream, nullptr);
  }
  return launch_from_host(
      trace_root<>, {1, 1}, stream, channel.state(),
      channel.trace().root_record(root.called, root.where, root.body, root.items));
}

CDP_DETAIL_DEFINED cudaError_t launch_crew(run_channel& channel, cudaStream_t stream,
                                           const void* of_module) {
  const void* kernel = of_module != nullptr ? of_module : kernel_address(&run_crew<>);
  if (of_module == nullptr) prepare_crew(channel, kernel, sizeof(scheduler_pass));
  run_state* state = channel.state();
  void* arguments[] = {static_cast<void*>(&state)};
  const shape crew{crew_blocks(channel.layout()), crew_threads, sizeof(scheduler_pass)};
  return unless_crashed(launch_addresses(kernel, crew, stream, arguments));
}

CDP_DETAIL_DEFINED void end_run(run_channel& channel, cudaStream_t stream, cudaError_t status,
                                verb called, source_location where) {
  if (status == cudaSuccess && channel.is_capturing()) {
    status = launch_from_host(end_captured_run<>, {1, 1}, stream, channel.state());
  }
  channel.end_run(stream, status, called, where);
}

}  // namespace cdp::detail
