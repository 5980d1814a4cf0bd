// How the library's kernels write their own part of a trace. The scheduler gives each a record, or
// null if the run is not traced; see scheduler/trace.cuh.
#pragma once

#include <cdp/detail/base/ptx.cuh>
#include <cdp/detail/base/standard.hpp>
#include <cdp/detail/state/trace_log.hpp>

namespace cdp::detail {

__device__ __forceinline__ trace_record* next_record(trace_log* log) {
  return log->records() + min_of(atomicAdd(&log->wanted, 1ULL), log->capacity);
}

/// The library's wrappers name the user's type inside them as `traced_as`.
template <class Body, class = void>
struct traced_type {
  using type = Body;
};
template <class Body>
struct traced_type<Body, std::void_t<typename Body::traced_as>> {
  using type = typename traced_type<typename Body::traced_as>::type;
};

/// The items of a copy or a reduction are the library's own. These say what the user asked for.
template <class Body, class = void>
constexpr bool has_traced_amount = false;
template <class Body>
constexpr bool has_traced_amount<Body, std::void_t<decltype(&Body::traced_amount)>> = true;

/// For a child, as it starts.
template <class Body>
__device__ __forceinline__ void mark_start(trace_record* traced) {
  // Every thread of a block may write these.
  store_fresh(&traced->start, gpu_clock());
  store_fresh(&traced->body, signature_naming<typename traced_type<Body>::type>());
}

__device__ __forceinline__ void mark_call(trace_record* traced, const origin& from) {
  traced->file = from.file;
  traced->line = from.line;
  traced->called = from.called;
}

}  // namespace cdp::detail
