// What a body may be, how it is called, and how it is held in registers and in a queue.
#pragma once

#include <cdp/context.cuh>
#include <cdp/detail/run_state.hpp>
#include <cstring>
#include <type_traits>
#include <utility>

namespace cdp::detail {

template <class Void, class Function, class... Arguments>
struct callable : std::false_type {};

template <class Function, class... Arguments>
struct callable<decltype(void(std::declval<const Function&>()(std::declval<Arguments>()...))),
                Function, Arguments...> : std::true_type {};

template <class Function, class... Arguments>
constexpr bool callable_with = callable<void, Function, Arguments...>::value;

template <class Body>
constexpr bool takes_context = callable_with<Body, context&, std::size_t>;

/// Checked in device code alone: on the host, an extended lambda is a stand-in of another type.
template <class Body>
__device__ constexpr void check_body() {
#if defined(__CUDA_ARCH__)
  static_assert(std::is_trivially_copyable_v<Body>,
                "cdpkit: a body must be trivially copyable and may not capture a cdp::context; "
                "capture plain values and pointers, and take the context as a parameter.");
  static_assert(sizeof(Body) <= max_body_bytes,
                "cdpkit: a body may hold at most 256 bytes; pass the rest by pointer or "
                "ctx.input<T>().");
  static_assert(takes_context<Body> || callable_with<Body, std::size_t>,
                "cdpkit: a body must be callable on a const object, as body(i) or body(ctx, i).");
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

/// A step as a body of one item.
template <class Step>
struct once {
  Step step;

  __device__ void operator()([[maybe_unused]] context ctx, std::size_t /*item*/) const {
#if defined(__CUDA_ARCH__)
    static_assert(callable_with<Step, context&> || callable_with<Step>,
                  "cdpkit: a step must be callable on a const object, as step(ctx) or step(); give "
                  "a count first to run body(i) or body(ctx, i).");
    if constexpr (callable_with<Step, context&>) {
      step(ctx);
    } else if constexpr (callable_with<Step>) {
      step();
    }
#endif
  }
};

/// A body as plain words. A lambda cannot be default-constructed, assigned or shuffled; these can.
template <class Body>
struct alignas(alignof(Body) < alignof(unsigned) ? alignof(unsigned) : alignof(Body)) body_words {
  static constexpr unsigned count = (sizeof(Body) + sizeof(unsigned) - 1) / sizeof(unsigned);
  unsigned word[count];

  __device__ __forceinline__ static body_words of(const Body& body) {
    body_words words{};
    memcpy(words.word, static_cast<const void*>(&body), sizeof(Body));
    return words;
  }

  __device__ __forceinline__ void operator()(const task_site& site, std::size_t item) const {
    union storage {
      Body body;
      __device__ storage() {}  // NOLINT(modernize-use-equals-default): that would be deleted.
    } copy;
    memcpy(static_cast<void*>(&copy.body), word, sizeof(Body));
    call_body(copy.body, site, item);
  }
};

/// A record moves in 16-byte accesses wherever that costs no padding.
template <class Body>
constexpr std::size_t record_alignment = alignof(Body) > 8
                                             ? alignof(Body)
                                             : ((sizeof(Body) + 7) / 8 % 2 == 1 ? 16 : 8);

/// One call of `spawn` or `then`. The header is laid out as a queue's counter is: the first unit in
/// the high bits and, in the low bits, how many items of its last tile the call does not have.
/// A record's length is the distance to the next one.
template <class Body>
struct alignas(record_alignment<Body>) body_record {
  u64 header;
  body_words<Body> body;
};

}  // namespace cdp::detail
