// What a body may be, and how it is called.
#pragma once

#include <cdp/block.cuh>
#include <cdp/context.cuh>
#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/state/run_state.hpp>

namespace cdp::detail {

template <class Void, class Function, class... Arguments>
struct callable : std::false_type {
  using result = void;
};

template <class Function, class... Arguments>
struct callable<decltype(void(std::declval<const Function&>()(std::declval<Arguments>()...))),
                Function, Arguments...> : std::true_type {
  using result = decltype(std::declval<const Function&>()(std::declval<Arguments>()...));
};

template <class Function, class... Arguments>
constexpr bool callable_with = callable<void, Function, Arguments...>::value;

template <class Body>
constexpr bool takes_context = callable_with<Body, context&, std::size_t>;

template <class Function, class... Arguments>
constexpr bool returns_status =
    std::is_same_v<typename callable<void, Function, Arguments...>::result, cudaError_t>;

/// Whether a block task's body takes a cdp::block, and not `Place`. A generic lambda is never tried
/// with one.
template <class Body, class Place>
constexpr bool takes_block = std::conjunction_v<
    std::negation<callable<void, Body, context&, Place>>,
    std::negation<callable<void, Body, Place>>,
    std::disjunction<callable<void, Body, context&, block&>, callable<void, Body, block&>>>;

/// What counts towards a body's limit.
template <class Body>
constexpr std::size_t users_bytes = sizeof(Body);

/// Checked in device code alone: on the host, an extended lambda is a stand-in of another type.
template <class Function>
__device__ constexpr void check_storable() {
#if defined(__CUDA_ARCH__)
  static_assert(
      std::is_trivially_copyable_v<Function>,
      "cdpkit: a body must be trivially copyable and may not capture a cdp::context; "
      "capture plain values and pointers, and take the context as a parameter. Nor may it capture "
      "a cdp::team, which only the program may use, a cdp::block, or a cdp::scratch_buffer: "
      "capture its data().");
  static_assert(users_bytes<Function> <= max_body_bytes,
                "cdpkit: a body may hold at most 256 bytes; pass the rest by pointer or "
                "ctx.input<T>().");
#endif
}

template <class Body>
__device__ constexpr void check_body() {
  check_storable<Body>();
#if defined(__CUDA_ARCH__)
  static_assert(takes_context<Body> || callable_with<Body, std::size_t>,
                "cdpkit: a body must be callable on a const object, as body(i) or body(ctx, i). It "
                "cannot take a cdp::team, and takes a cdp::index only over a cdp::extent.");
#endif
}

template <class Body>
__device__ __forceinline__ void call_body([[maybe_unused]] const Body& body,
                                          [[maybe_unused]] const task_site& site,
                                          [[maybe_unused]] std::size_t item) {
#if defined(__CUDA_ARCH__)
  if constexpr (takes_context<Body>) {
    context ctx(site);
    body(ctx, item);
  } else if constexpr (callable_with<Body, std::size_t>) {
    body(item);
  }
#endif
}

/// A step as a body of one item. It takes a context only if the step does, because no scheduler
/// need follow a body that cannot make more work.
template <class Step, bool TakesContext>
struct once {
  using traced_as = Step;
  Step step;
  __device__ void operator()(context ctx, std::size_t /*item*/) const { step(ctx); }
};

template <class Step>
struct once<Step, false> {
  using traced_as = Step;
  Step step;
  __device__ void operator()(std::size_t /*item*/) const {
#if defined(__CUDA_ARCH__)
    static_assert(callable_with<Step>,
                  "cdpkit: a step must be callable on a const object, as step(ctx) or step(); give "
                  "a count first to run body(i) or body(ctx, i).");
    if constexpr (callable_with<Step>) step();
#endif
  }
};

template <class Body>
constexpr bool is_step_body = false;
template <class Step, bool TakesContext>
constexpr bool is_step_body<once<Step, TakesContext>> = true;

template <class Step>
__device__ __forceinline__ once<Step, callable_with<Step, context&>> as_body(const Step& step) {
  return {step};
}

/// For the library's own bodies that can run several items at once; see spans.cuh.
template <class Body>
struct batch_of {
  static constexpr unsigned items = 1;
};

}  // namespace cdp::detail
