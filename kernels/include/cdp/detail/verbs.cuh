// The definitions of cdp::context's verbs, apart from the class because drains construct contexts.
#pragma once

#include <cdp/context.cuh>
#include <cdp/detail/body_tasks.cuh>
#include <cdp/detail/input.cuh>
#include <cdp/detail/runtime_tasks.cuh>

namespace cdp {

template <class Body>
__device__ __forceinline__ void context::spawn(std::size_t count, const Body& body,
                                               source_location where) const {
  detail::check_body<Body>();
  detail::fork_body(site_, count, body, origin_of(detail::verb::spawn, where));
}

template <class Body>
__device__ __forceinline__ void context::then(std::size_t count, const Body& body,
                                              source_location where) const {
  detail::check_body<Body>();
  if (count != 0) {
    detail::enqueue_body<true>(site_, count, body, origin_of(detail::verb::then, where));
  }
}

template <class Step>
__device__ __forceinline__ void context::then(const Step& step, source_location where) const {
  then(1, detail::once<Step>{step}, where);
}

template <class... Parameters, class... Arguments>
__device__ void context::launch(void (*kernel)(Parameters...), const shape& shape,
                                const Arguments&... arguments) const {
  detail::launcher_for<false, Parameters...>::enqueue(site_, reinterpret_cast<const void*>(kernel),
                                                      shape, arguments...);
}

template <class... Parameters, class... Arguments>
__device__ void context::then_launch(void (*kernel)(Parameters...), const shape& shape,
                                     const Arguments&... arguments) const {
  detail::launcher_for<true, Parameters...>::enqueue(site_, reinterpret_cast<const void*>(kernel),
                                                     shape, arguments...);
}

__device__ inline void context::stage(void* destination, const void* source, std::size_t bytes,
                                      source_location where) const {
  detail::enqueue_copy(site_, {destination, source, bytes, origin_of(detail::verb::stage, where)});
}

template <class T>
__device__ __forceinline__ const T& context::input(source_location where) const {
  return detail::read_input<T>(site_, origin_of(detail::verb::input, where));
}

__device__ inline void context::fail(int code, source_location where) const {
  detail::raise(site_, origin_of(detail::verb::fail, where),
                {detail::cause::user_failure, static_cast<detail::u64>(code)});
}

}  // namespace cdp
