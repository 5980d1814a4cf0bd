// A team's calls, in the program's own thread.
#pragma once

#include <cdp/detail/program/serve.cuh>
#include <cdp/detail/verbs/blocks.cuh>
#include <cdp/detail/verbs/reduce.cuh>
#include <cdp/detail/verbs/transform.cuh>

namespace cdp::detail {

__device__ __forceinline__ task_site site_in(program_pass& pass) {
  return {run_of(pass), pass.layout.mode, task_place::program, 0, &pass.desk};
}

/// For the program's thread, and the others of its block.
__device__ __forceinline__ bool join_call(program_pass& pass) {
  return serve_call(static_cast<program_pass*>(const_cast<void*>(of_unknown_origin(&pass))));
}

/// CUDA sizes a stack for all but recursion, and an overflow loses the context or corrupts memory.
__device__ __forceinline__ void check_stack(program_pass& pass, const origin& from) {
  const unsigned now = stack_pointer();
  if (rarely(now < pass.stack_floor)) {
    const unsigned needed = pass.limits.stack_bytes + (pass.stack_floor - now);
    raise(site_in(pass), from, {cause::stack_too_small, needed, pass.limits.stack_bytes});
    pass.call.kind = call_kind::end;
  }
}

/// Returns once the call's work has ended. After a fault it ends the thread instead.
__device__ __forceinline__ void make_call(program_pass& pass, call_kind kind, const origin& from) {
  pass.call.from = from;
  pass.call.kind = kind;
  check_stack(pass, from);
  if (rarely(!join_call(pass))) end_thread();
}

/// Calls `fork(site)`, and waits for all that it forks or joins.
template <class Fork>
__device__ __forceinline__ void fork_and_wait(program_pass& pass, const origin& from,
                                              const Fork& fork) {
  // Once it has faulted, a program starts nothing more.
  if (!rarely(pass.desk.needs_scheduler != 0)) {
    pass.desk.takes_calls = !pass.layout.mode.strict;
    pass.desk.calls.offer_results(pass.state.totals.waves);
    fork(site_in(pass));
  }
  make_call(pass, call_kind::waves, from);
}

/// How many of a loop's first words may be searched for the address of a local.
template <class Body>
constexpr unsigned searched_words = can_search_captures<Body> ? body_words<Body>::count : 0;
template <class T, class Map, class Op>
constexpr unsigned searched_words<folded_items<T, Map, Op>> =
    std::is_empty_v<Op> ? searched_words<Map> : searched_words<reduction<Map, Op>>;
template <class Body>
constexpr unsigned searched_words<block_call<Body>> = searched_words<Body>;

/// What every loop's call has. `count` is not 0.
template <class Work>
__device__ __forceinline__ team_call& write_loop(program_pass& pass, u64 count, const Work& work) {
  team_loop& loop = loop_in(pass.desk.order);
  loop.count = count;
  loop.drain = nullptr;
  reinterpret_cast<loop_words<Work>*>(&loop + 1)->store(work);

  team_call& call = pass.call;
  call.name = signature_naming<typename traced_type<Work>::type>();
  call.body_words = body_words<Work>::count;
  call.searched_words = searched_words<Work>;
  return call;
}

/// `count` is not 0. `Work` is a type of workers/strips.cuh.
template <class Work>
__device__ __forceinline__ void call_loop(program_pass& pass, u64 count, const Work& work,
                                          const origin& from) {
  struct tag {  // See `body_queue_type`.
    using type = Work;
  };
  team_call& call = write_loop(pass, count, work);
  if constexpr (crew_runs_bodies) loop_in(pass.desk.order).drain = &run_strips_in_crew<tag>;
  call.kernel = kernel_address(&run_strips<tag>);
  call.result_words = Work::result_words;
  call.may_call = Work::may_call;
  call.block_threads = 0;
  make_call(pass, call_kind::loop, from);
}

/// A call with no work still lets a fault or a cancel end the program.
__device__ __forceinline__ void call_nothing(program_pass& pass, const origin& from) {
  make_call(pass, call_kind::waves, from);
}

template <class Shape, class Body>
__device__ __forceinline__ void call_handles(program_pass& pass, const block_call<Body>& work,
                                             const origin& from) {
  check_handle_body<Shape, Body>();
  if (work.tasks == 0) return call_nothing(pass, from);
  const auto shared_bytes = static_cast<unsigned>(min_of(work.shared_bytes, u64{1} << 20));
  if (needs_opt_in(Shape::threads, shared_bytes) || work.tasks > max_grid_blocks) {
    return fork_and_wait(pass, from, [&](const task_site& site) {
      enqueue_handles<false, Shape, true>(site, work, from);
    });
  }
  struct tag {  // See `body_queue_type`.
    using type = block_call<Body>;
  };
  team_call& call = write_loop(pass, crew_items_of(work.tasks, Shape::threads), work);
  if constexpr (crew_runs_bodies && Shape::threads <= crew_threads) {
    if (fits_crew(Shape::threads, shared_bytes)) {
      loop_in(pass.desk.order).drain = &run_task_strips_in_crew<tag, Shape>;
    }
  }
  call.kernel = kernel_address(&run_task_rows<tag, Shape>);
  call.result_words = 0;
  call.may_call = callable_with<Body, context&, block&>;
  call.block_threads = Shape::threads;
  call.row_bytes = row_bytes_for(Shape::threads, shared_bytes);
  call.tasks = work.tasks;
  make_call(pass, call_kind::loop, from);
}

/// `tasks` is a count or an extent.
template <class Shape, class Tasks, class Body>
__device__ __forceinline__ void call_blocks(program_pass& pass, const Tasks& tasks,
                                            const Body& body, std::size_t shared_bytes,
                                            const origin& from) {
  if constexpr (takes_block<Body, place_in<Tasks>>) {
    check_block_threads<Shape::threads>();
    call_handles<Shape>(pass, call_of(tasks, body, shared_bytes), from);
  } else {
    fork_and_wait(pass, from, [&](const task_site& site) {
      enqueue_blocks<false, Shape>(site, tasks, body, shared_bytes, from);
    });
  }
}

/// The fold of `count` items, which is not 0.
template <class T, class Map, class Op>
__device__ __forceinline__ T call_reduction(program_pass& pass, u64 count, const Map& map,
                                            const Op& op, const origin& from) {
  check_reduction<T, Map, Op>();
  call_loop(pass, count, folded_items<T, Map, Op>{{map, op}}, from);
  return reinterpret_cast<const loop_words<T>*>(pass.totals.words)->value();
}

template <class Map, class Out>
__device__ __forceinline__ void call_transform(
    [[maybe_unused]] program_pass& pass, [[maybe_unused]] u64 count,
    [[maybe_unused]] const transformation<Map, Out>& work, [[maybe_unused]] const origin& from) {
  if constexpr (is_valid_map<typename transformation<Map, Out>::value, Map, Out>()) {
    if (count == 0 || raise_any(site_in(pass), from, check_output(work.out, count))) {
      return call_nothing(pass, from);
    }
    call_loop(pass, count, transformed_items<Map, Out>{work}, from);
  }
}

/// Small integers add up as `int`, and truth values are counted.
template <class Value>
using summed_as = std::conditional_t<
    std::is_same_v<Value, bool>, std::size_t,
    typename folded_as<Value, std::conditional_t<std::is_integral_v<Value>, int, Value>>::type>;

template <class T>
struct added {
  __device__ __forceinline__ T operator()(const T& a, const T& b) const { return a + b; }
};

}  // namespace cdp::detail
