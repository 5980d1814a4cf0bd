// A team's loop that is not one order to a whole crew: it is launched, or workers are missing.
#pragma once

#include <cdp/detail/program/loops.cuh>
#include <cdp/detail/workers/task_strips.cuh>

namespace cdp::detail {

/// For one thread. The next scheduler ends the record.
__device__ inline void trace_loop(program_pass& pass, bool in_crew) {
  trace_record* traced = record_child(pass, pass.call.from, false, in_crew);
  traced->kind = pass.call.result_words == 0 ? traced_kind::wide : traced_kind::reduction;
  if (pass.call.block_threads != 0) traced->kind = traced_kind::blocks;
  traced->wave += uncounted_loop;
  traced->items = asked_items(pass);
  traced->body = pass.call.name;
  traced->start = gpu_clock();
}

/// A block's report takes a fence. For more rounds of short tasks, a second launch costs less.
constexpr unsigned most_reporting_rounds = 4;

/// For one thread. False after a fault.
template <class = void>
__device__ inline bool launch_strips(run_state* run, program_pass& pass, bool folds) {
  const team_loop& loop = loop_in(pass.desk.order);
  const team_call& call = pass.call;
  const run_mode mode = pass.layout.mode;
  child_grid child{call.kernel, folds ? 1U : loop.strips, crew_threads, 0};
  bool reports = true;
  if (call.block_threads != 0) {
    child = {call.kernel, static_cast<unsigned>(rows_of(loop)), row_threads(call.block_threads),
             call.row_bytes};
    const u64 rounds = rounds_of(child, pass.layout.multiprocessors);
    reports = rounds < most_reporting_rounds;
    if (call.block_threads <= crew_threads) pad_for_carve_out(child, pass.layout.multiprocessors);
    // With the padding, one is seldom worth even the question.
    if (rounds >= 32 && !mode.strict) prime(child, pass.layout, pass.desk.calls.unprimed);
  }
  const shuffle order{mode.strict ? child.grid.x : 0,
                      shuffle_key(pass.layout.seed, pass.state.totals.waves + uncounted_loop)};
  // A loop then starts with the items that the last one has left in the cache. Block tasks are
  // often uneven, and keep their order, so that a user can put the longest first.
  pass.ran_backwards = !pass.ran_backwards && call.block_threads == 0;
  cudaError_t status =
      launch_grid(child, reports ? cudaStreamFireAndForget : nullptr, [&](void* buffer) {
        auto* parameters = static_cast<strip_parameters*>(buffer);
        *parameters = {run, order, mode, pass.ran_backwards, reports, folds, loop};
        copy_aligned(parameters + 1, &loop + 1, call.body_words * sizeof(unsigned));
      });
  if (rarely(status != cudaSuccess) && call.block_threads != 0) {
    return !raise_any(run, call.from, explain_refusal(child.kernel, child.shared_bytes, status));
  }
  if (status == cudaSuccess && !reports) {
    status = launch_grid({kernel_address(&report_task_rows<>), 1, 1, 0}, nullptr,
                         [&](void* buffer) { *static_cast<run_state**>(buffer) = run; });
  }
  pass.state.totals.launches += 1;
  return !raise_any(run, call.from, as_problem(status)) &&
         await_children(pass, reports ? child.grid.x : 1, call.from);
}

/// For one thread. False after a fault.
template <class = void>
__device__ __noinline__ bool launch_loop(program_pass& shared) {
  program_pass& pass = own_pass(shared);
  run_state* run = run_of(pass);
  team_loop& loop = loop_in(pass.desk.order);
  if (loop.strips == 1) loop.results = run->crew.results;
  const u64 start = gpu_clock();
  if (!launch_strips(run, pass, false)) return false;
  if (pass.call.may_call) pass.desk.needs_scheduler = 1;

  const u64 slices = slices_of(loop.count);
  if (is_within_reach(slices)) widen_if_quick(pass.desk, loop.drain, slices, start);
  if (pass.call.result_words == 0 || loop.drain != nullptr) return true;
  if (!launch_strips(run, pass, true)) return false;
  copy_aligned(pass.totals.words, loop.results, pass.call.result_words * sizeof(unsigned));
  return true;
}

/// For the whole block. Each order is cut short while blocks are missing, so that late ones can
/// join the next. False if the crew is broken.
template <class = void>
__device__ __forceinline__ bool run_loop_in_parts(run_state* run, program_pass& pass) {
  crew_order& order = pass.desk.order;
  const team_loop& loop = loop_in(order);
#pragma unroll 1
  for (unsigned first = 0; first != loop.strips;) {
    if (threadIdx.x < warp_lanes) {
      if (wants_workers(pass)) renew_workers(pass);
      fence_release();
    }
    if (threadIdx.x == 0) {
      const unsigned present = muster(run, pass);
      const unsigned left = loop.strips - first;
      order.blocks = min_of(present, left);
      order.first_slice = first;
      order.end_slice = first + (present == gridDim.x ? left : order.blocks);
      pass.leader.wave.start = gpu_clock();
    }
    __syncthreads();
    first = order.end_slice;
    if (threadIdx.x < warp_lanes) post_loop(run, pass);
    call_strips(pass, false);
    __syncthreads();
    if (load_fresh(&pass.desk.is_broken) != 0 ||
        __syncthreads_or(threadIdx.x == 0 && !collect_strips(run, pass)) != 0) {
      return false;
    }
  }
  // The last order is most of a wide loop. It can show the crew to be slow, but not quick.
  if (threadIdx.x == 0 && order.blocks == gridDim.x) {
    pass.lesson_ns = max_of(pass.lesson_ns, quick_wave_ns);
    learn_from_loop(pass);
  }
  return true;
}

/// For one whole warp: raises what keeps the loop from starting, and says in one lane if anything
/// does.
__device__ __noinline__ inline bool refuses_loop(program_pass& shared) {
  program_pass& pass = own_pass(shared);
  const team_loop& loop = loop_in(pass.desk.order);
  const unsigned locals = find_locals(pass);
  if (this_lane() != 0) return false;
  problem found;
  if (!place_results(run_of(pass), pass)) found = {cause::workspace_full};
  if (locals != 0) {
    found = {cause::captured_by_reference, (__ffs(static_cast<int>(locals)) - 1) * sizeof(u64)};
  }
  if (loop.count >= max_items) found = {cause::too_many_items, loop.count};
  return refuses_wave(pass, found);
}

/// For the leader's first warp: settles how the loop runs, and says whether it is launched.
template <class = void>
__device__ __noinline__ bool choose_launch(program_pass& shared) {
  program_pass& pass = own_pass(shared);
  run_state* run = run_of(pass);
  crew_order& order = pass.desk.order;
  if (pass.is_announced) {
    // Until a post that was announced has come, no worker may leave.
    if (this_lane() == 0) order.blocks = 1;
    full_warp().sync();
    post_loop(run, pass);
    full_warp().sync();
  }
  const bool launches = needs_child(pass) || (is_too_wide(pass) && may_launch(run, pass));
  if (launches) dismiss(run, pass);
  if (this_lane() == 0 && pass.layout.trace != nullptr) trace_loop(pass, !launches);
  return launches;
}

/// For the whole block. False after a fault.
template <class = void>
__device__ __noinline__ bool run_loop_slowly(program_pass& shared) {
  program_pass& pass = own_pass(shared);
  run_state* run = run_of(pass);
  if (__syncthreads_or(threadIdx.x < warp_lanes && refuses_loop(pass)) != 0) return false;
  const bool launches = __syncthreads_or(threadIdx.x < warp_lanes && choose_launch(pass)) != 0;
  const bool has_run = launches ? __syncthreads_or(threadIdx.x == 0 && !launch_loop(pass)) == 0
                                : run_loop_in_parts(run, pass);
  if (!has_run) return false;
  if (threadIdx.x == 0) {
    count_loop(pass, !launches);
    publish_wave(run, pass.state.totals);
  }
  return true;
}

}  // namespace cdp::detail
