// All that an executor does whatever the root's type. It is most of the time to compile a run, so
// the definitions are apart; see support/linkage.hpp.
#pragma once

#include <cdp/detail/state/run_state.hpp>
#include <cdp/detail/support/linkage.hpp>
#include <cdp/executor_options.hpp>

namespace cdp::detail {

class run_channel;

/// An executor's channel, and what a root needs to know of it.
struct run_target {
  run_channel* channel;
  int device;
  cudaStream_t stream;
  run_state* state;
  run_mode mode;
  unsigned crew_blocks;
  u64 seed;
  bool is_traced;
  const unsigned* cancel;  // As in `held_fork`.
  u64 child_deadline_ns;
};

struct root_call {
  const void* kernel;
  const char* body;  // Its name for a trace, or null.
  u64 items;
  verb called;
  source_location where;
};

CDP_DETAIL_DECLARED run_target open_channel(const executor_options& options, source_location where);
CDP_DETAIL_DECLARED void close_channel(run_channel* channel) noexcept;

CDP_DETAIL_DECLARED void wait_for_runs(run_channel& channel);
CDP_DETAIL_DECLARED bool wait_for_runs(run_channel& channel, double seconds);
CDP_DETAIL_DECLARED bool poll_runs(run_channel& channel);
CDP_DETAIL_DECLARED void cancel_runs(run_channel& channel) noexcept;
CDP_DETAIL_DECLARED run_totals totals_of(const run_channel& channel);
CDP_DETAIL_DECLARED bool has_reported_crash(const run_channel& channel);

CDP_DETAIL_DECLARED void refuse_run(problem found, verb called, source_location where);

/// Launches what comes before a run's input. `end_run` must follow, whatever the status.
CDP_DETAIL_DECLARED cudaError_t begin_run(run_channel& channel, cudaStream_t stream,
                                          source_location where);

/// Comes right before the root of a traced run.
CDP_DETAIL_DECLARED cudaError_t begin_trace(run_channel& channel, cudaStream_t stream,
                                            const root_call& root);

/// Lets a program's kernel have its shared memory, and finds the stack that its threads will have.
CDP_DETAIL_DECLARED cudaError_t prepare_program(run_channel& channel, const void* kernel,
                                                unsigned shared_bytes, unsigned& stack_bytes);

/// Lets a root of block tasks have `bytes` of dynamic shared memory. Throws if the GPU has less.
CDP_DETAIL_DECLARED void allow_shared(run_channel& channel, const void* kernel, unsigned threads,
                                      std::size_t bytes, source_location where);

/// Follows any root but a program, which brings its own. `of_module` is a module's crew, or null.
CDP_DETAIL_DECLARED cudaError_t launch_crew(run_channel& channel, cudaStream_t stream,
                                            const void* of_module);

/// `status` is that of the run's launches.
CDP_DETAIL_DECLARED void end_run(run_channel& channel, cudaStream_t stream, cudaError_t status,
                                 verb called, source_location where);

}  // namespace cdp::detail

#if defined(CDP_DETAIL_DEFINED)
#include <cdp/detail/executor/run_definitions.cuh>
#endif
