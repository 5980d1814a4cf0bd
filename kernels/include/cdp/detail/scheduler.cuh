// The scheduler: one block that runs after the root and after each batch of children.
#pragma once

#include <cdp/detail/issue.cuh>
#include <cdp/detail/wave_stack.cuh>

namespace cdp::detail {

/// An executor's share of the launch pool is 128 slots; the rest of it is for the scheduler itself.
constexpr unsigned batch_launches = 120;
static_assert(batch_launches <= scheduler_threads, "each launch is issued by its own thread");

/// What the scheduler's threads share.
struct scheduler_step {
  workspace_layout layout;
  schedule_state state;
  closed_queue wave[open_queues];
  unsigned pages_in_use;
  bool faulted;
  bool resident;
  bool ends_run;
};

/// Counts the wave that is about to start. For one thread.
__device__ inline void begin_wave(scheduler_step& step, unsigned queues) {
  schedule_state& state = step.state;
  state.wave_queues = queues;
  state.wave_launches = 0;
  state.wave_issued = 0;
  if (queues == 0) return;
  state.wave_first_page = step.wave[0].wave_first_page;
  for (unsigned i = 0; i < queues; ++i) {
    const u64 launches = launches_for(step.wave[i]);
    state.wave_launches += launches;
    const bool copies = step.wave[i].type.kind == task_kind::copy;
    (copies ? state.totals.runtime_copies : state.totals.launches) += launches;
  }
  step.resident = queues == 1 && is_narrow(step.layout, step.wave[0]);
  state.totals.waves += 1;
  state.totals.resident_waves += step.resident ? 1 : 0;
}

/// Whether nothing can follow this batch, which saves the launch of one more scheduler.
__device__ inline bool is_last_batch(const scheduler_step& step) {
  const schedule_state& state = step.state;
  bool last = state.wave_issued == state.wave_launches && state.stack_size == state.wave_queues;
  for (unsigned i = 0; i < state.wave_queues; ++i) last = last && !step.wave[i].type.takes_context;
  return last;
}

/// Issues launch number `index` of the wave. False after a fault.
__device__ inline bool issue_in_wave(run_state* run, const scheduler_step& step, u64 index) {
  const closed_queue* queue = step.wave;
  for (; index >= launches_for(*queue); ++queue) index -= launches_for(*queue);
  return issue(run, step.layout, *queue, static_cast<unsigned>(index), step.resident);
}

/// Leaves the workspace ready for the next run. After a fault it is the host that clears it, so
/// that runs already queued stop too, and no second fault can go unseen. For one thread.
__device__ inline void end_run(run_state* run, const scheduler_step& step, bool faulted) {
  step.layout.host->totals = step.state.totals;
  if (faulted) return;
  run->schedule = {};
  run->pages_in_use = step.pages_in_use;
  run->input_type = 0;
  run->runs_ended += 1;
}

/// A template, so that only files that start a run compile it. Static, because each shared library
/// has its own device code, and the dynamic linker would give them all one scheduler.
template <class = void>
static __global__ void __launch_bounds__(scheduler_threads) schedule(run_state* run) {
  __shared__ scheduler_step step;
  schedule_state& state = step.state;
  const bool leads = threadIdx.x == 0;
  if (leads) {
    step.layout = run->layout;
    state = run->schedule;
    step.faulted = run->faulted != 0;
    step.resident = false;
    step.pages_in_use = settle_pool(run, state);
    if (step.faulted) end_run(run, step, true);
  }
  __syncthreads();
  if (step.faulted) return;

  const bool wave_is_over = state.wave_issued == state.wave_launches;
  if (wave_is_over) {
    const closing_queue own =
        threadIdx.x < open_queues ? take_open_queue(run, threadIdx.x) : closing_queue{};
    retire_wave(run, step.layout, state, step.pages_in_use);
    push_waves(run, step.layout, state, step.pages_in_use, own);
    if (leads) {
      run->pages_in_use = step.pages_in_use;
      run->pages_refused = 0;
    }
  }
  const u64 first = wave_is_over ? 0 : state.wave_issued;
  const unsigned queues = load_top_wave(step.layout, state.stack_size, step.wave);

  if (leads) {
    if (wave_is_over) begin_wave(step, queues);
    state.wave_issued = min(first + batch_launches, state.wave_launches);
    step.ends_run = is_last_batch(step);
    run->schedule = state;
  }
  // A child sees what its launching thread has seen, and reads the state and the ledger.
  __syncthreads();

  const u64 index = first + threadIdx.x;
  bool faulted =
      __syncthreads_or(index < state.wave_issued && !issue_in_wave(run, step, index)) != 0;
  if (!faulted && step.ends_run) {
    // The last children take no pages, so theirs can be given back while they still read them.
    retire_wave(run, step.layout, state, step.pages_in_use);
  } else if (leads && !faulted) {
    // A tail launch starts once this grid's children have ended, and sees their writes.
    faulted = refused(
        {run}, step.wave[0].type.first_call,
        launch_grid(reinterpret_cast<const void*>(&schedule<>), 1, scheduler_threads, 0,
                    static_cast<const void*>(&run), sizeof(run_state*), cudaStreamTailLaunch));
  }
  if (leads && (faulted || step.ends_run)) end_run(run, step, faulted);
}

}  // namespace cdp::detail
