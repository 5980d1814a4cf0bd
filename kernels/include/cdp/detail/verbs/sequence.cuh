// `sequence` as a task that forks its first step, and continues as the sequence of the rest.
#pragma once

#include <cdp/detail/verbs/loops.cuh>

namespace cdp::detail {

/// Plain nested members, because a tuple is not trivially copyable. Each level is a smaller type,
/// so instantiation ends.
template <class... Steps>
struct step_list;

template <class Last>
struct step_list<Last> {
  Last first;
};

template <class First, class... Rest>
struct step_list<First, Rest...> {
  First first;
  step_list<Rest...> rest;
};

template <class First, class... Rest>
struct sequence_task {
  using traced_as = First;
  step_list<First, Rest...> steps;
  origin from;

  __device__ void operator()(context ctx, std::size_t /*item*/) const {
    const task_site& site = site_of(ctx);
    // Never in the calling warp: the step's own continuations must end before the next step starts.
    enqueue_body<false>(site, 1, as_body(steps.first), from);
    if constexpr (sizeof...(Rest) != 0) {
      enqueue_body<true>(site, 1, sequence_task<Rest...>{steps.rest, from}, from);
    }
  }
};

/// Step by step, to leave out the padding between them.
template <class... Steps>
__device__ __forceinline__ problem check_captures(const task_site& site,
                                                  const step_list<Steps...>& steps) {
  const problem found = check_captures(site, steps.first);
  if constexpr (sizeof...(Steps) > 1) {
    if (found.what == cause::none) return check_captures(site, steps.rest);
  }
  return found;
}

template <class First, class... Rest>
__device__ __forceinline__ problem check_captures(const task_site& site,
                                                  const sequence_task<First, Rest...>& task) {
  return check_captures(site, task.steps);
}

template <class First, class... Rest>
__device__ __forceinline__ step_list<First, Rest...> prepend_step(const First& first,
                                                                  const step_list<Rest...>& rest) {
  return {first, rest};
}

template <class T>
constexpr bool is_absent = std::is_same_v<T, no_step> || std::is_same_v<T, caller>;

/// What may stand in the place of a step: nothing, or a helper's own caller.
template <class T>
constexpr bool is_step = !is_absent<T> && !std::is_convertible_v<T, source_location>;

/// Whether the arguments are steps and then at most one location, so that none is left out.
template <class First, class... Rest>
__device__ constexpr bool uses_every_argument() {
  if constexpr (is_step<First> && sizeof...(Rest) != 0) {
    return uses_every_argument<Rest...>();
  } else {
    return !(is_step<Rest> || ...) && (int{!is_absent<First>} + ... + int{!is_absent<Rest>}) <= 1;
  }
}

template <class First, class Second, class... Rest>
__device__ __forceinline__ auto list_steps(const First& first,
                                           [[maybe_unused]] const Second& second,
                                           [[maybe_unused]] const Rest&... rest) {
  check_storable<First>();
  if constexpr (is_step<Second>) {
    return prepend_step(first, list_steps(second, rest...));
  } else {
    return step_list<First>{first};
  }
}

/// The location among a sequence's arguments, or else its caller's, which is the last of them.
template <class First, class... Rest>
__device__ __forceinline__ source_location location_among([[maybe_unused]] const First& first,
                                                          [[maybe_unused]] const Rest&... rest) {
  if constexpr (std::is_same_v<First, caller>) {
    return first.where;
  } else if constexpr (std::is_convertible_v<First, source_location>) {
    return first;
  } else {
    return location_among(rest...);
  }
}

template <class Step>
using step_body = once<Step, callable_with<Step, context&>>;

template <class... Steps>
__device__ __forceinline__ void add_step_lists(const task_site& site, sequence_lists& lists,
                                               unsigned& used, unsigned& heads,
                                               const step_list<Steps...>& steps,
                                               const origin& from) {
  if constexpr (sizeof...(Steps) > 1) add_step_lists(site, lists, used, heads, steps.rest, from);
  using body = step_body<decltype(steps.first)>;
  add_step_list(lists, used, heads, with_drain(site, body_queue_type<body>(from, false)),
                as_body(steps.first));
}

template <class... Steps>
__device__ __forceinline__ void enqueue_sequence(const task_site& site,
                                                 const step_list<Steps...>& steps,
                                                 source_location where) {
  const origin from = origin_of(verb::sequence, where);
  using task = sequence_task<Steps...>;
  if constexpr (fits_direct_call<task> &&
                ((call_quads<step_body<Steps>> + 1) + ...) <= sequence_lists::capacity) {
    if (call_with_steps(site, body_queue_type<task>(from, false), task{steps, from})) {
      sequence_lists& lists = site.desk().calls.steps;
      unsigned used = 0;
      unsigned heads = 0;
      add_step_lists(site, lists, used, heads, steps, from);
      lists.used = used;
      lists.heads = heads;
      return;
    }
  }
  enqueue_body<false>(site, 1, task{steps, from}, from);
}

template <class... Arguments>
__device__ __forceinline__ void fork_sequence(const task_site& site,
                                              const Arguments&... arguments) {
  constexpr int steps = (int{is_step<Arguments>} + ...);
  static_assert(uses_every_argument<Arguments...>(),
                "cdpkit: a sequence takes its steps first, with no gap, and then at most one "
                "source_location; move the location to the end.");
  if constexpr (steps == 0 || steps == sizeof...(Arguments)) {
    misuse::wrong_number_of_steps<0 * steps>();
  } else if constexpr (uses_every_argument<Arguments...>()) {
    enqueue_sequence(site, list_steps(arguments...), location_among(arguments...));
  }
}

}  // namespace cdp::detail
