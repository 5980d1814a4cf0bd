// The definitions of cdp::context's verbs, apart from the class because drains construct contexts.
#pragma once

#include <cdp/context.cuh>
#include <cdp/detail/memory/arena.cuh>
#include <cdp/detail/memory/input.cuh>
#include <cdp/detail/verbs/bins.cuh>
#include <cdp/detail/verbs/block_calls.cuh>
#include <cdp/detail/verbs/blocks.cuh>
#include <cdp/detail/verbs/launch.cuh>
#include <cdp/detail/verbs/loops.cuh>
#include <cdp/detail/verbs/reduce.cuh>
#include <cdp/detail/verbs/scan.cuh>
#include <cdp/detail/verbs/sequence.cuh>
#include <cdp/detail/verbs/streams.cuh>
#include <cdp/detail/verbs/transfers.cuh>
#include <cdp/detail/verbs/transform.cuh>
#include <cdp/detail/verbs/trees.cuh>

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

template <class Body>
__device__ __forceinline__ void context::spawn(const extent& items, const Body& body,
                                               source_location where) const {
  spawn(items.count(), detail::over(items, body), where);
}

template <class Body>
__device__ __forceinline__ void context::then(const extent& items, const Body& body,
                                              source_location where) const {
  then(items.count(), detail::over(items, body), where);
}

template <class Step>
__device__ __forceinline__ void context::spawn(const Step& step, source_location where) const {
  spawn(1, detail::as_body(step), where);
}

template <class Step>
__device__ __forceinline__ void context::then(const Step& step, source_location where) const {
  then(1, detail::as_body(step), where);
}

template <class... Parameters, class... Arguments>
__device__ void context::launch(void (*kernel)(Parameters...), const shape& shape,
                                const Arguments&... arguments) const {
  detail::launcher_for<false, Parameters...>::call(site_, detail::kernel_address(kernel), shape,
                                                   arguments...);
}

template <class... Parameters, class... Arguments>
__device__ void context::then_launch(void (*kernel)(Parameters...), const shape& shape,
                                     const Arguments&... arguments) const {
  detail::launcher_for<true, Parameters...>::call(site_, detail::kernel_address(kernel), shape,
                                                  arguments...);
}

template <unsigned Threads, class Body>
__device__ __forceinline__ void context::spawn_blocks(std::size_t count, const Body& body,
                                                      std::size_t shared_bytes,
                                                      source_location where) const {
  detail::enqueue_blocks<false, detail::block_shape<Threads>>(
      site_, count, body, shared_bytes, origin_of(detail::verb::spawn_blocks, where));
}

template <unsigned Threads, class Body>
__device__ __forceinline__ void context::then_blocks(std::size_t count, const Body& body,
                                                     std::size_t shared_bytes,
                                                     source_location where) const {
  detail::enqueue_blocks<true, detail::block_shape<Threads>>(
      site_, count, body, shared_bytes, origin_of(detail::verb::then_blocks, where));
}

template <unsigned X, unsigned Y, unsigned Z, class Body>
__device__ __forceinline__ void context::spawn_blocks(const extent& tasks, const Body& body,
                                                      std::size_t shared_bytes,
                                                      source_location where) const {
  detail::enqueue_blocks<false, detail::block_shape<X, Y, Z>>(
      site_, tasks, body, shared_bytes, origin_of(detail::verb::spawn_blocks, where));
}

template <unsigned X, unsigned Y, unsigned Z, class Body>
__device__ __forceinline__ void context::then_blocks(const extent& tasks, const Body& body,
                                                     std::size_t shared_bytes,
                                                     source_location where) const {
  detail::enqueue_blocks<true, detail::block_shape<X, Y, Z>>(
      site_, tasks, body, shared_bytes, origin_of(detail::verb::then_blocks, where));
}

template <class Map, class Op, class Out>
__device__ __forceinline__ void context::reduce(std::size_t count, const Map& map, const Op& op,
                                                const detail::pointee<const Out>& init,
                                                const Out& out, source_location where) const {
  using result = detail::pointee<const Out>;
  detail::fork_reduction<result, Map, Op>(site_, count, {map, op}, init, detail::output_at(out),
                                          origin_of(detail::verb::reduce, where));
}

template <class Map, class Op, class Out>
__device__ __forceinline__ void context::reduce(const extent& items, const Map& map, const Op& op,
                                                const detail::pointee<const Out>& init,
                                                const Out& out, source_location where) const {
  reduce(items.count(), detail::over(items, map), op, init, out, where);
}

template <class Map, class Op, class Out>
__device__ __forceinline__ void context::reduce_bins(std::size_t count, std::size_t bins,
                                                     const Map& map, const Op& op,
                                                     const detail::pointee<const Out>& init,
                                                     const Out& out, source_location where) const {
  using result = detail::pointee<const Out>;
  detail::fork_bins<result, Map, Op>(site_, count, bins, {map, op}, init, detail::output_at(out),
                                     origin_of(detail::verb::reduce_bins, where));
}

template <class Map, class Op, class Out>
__device__ __forceinline__ void context::reduce_bins(const extent& items, std::size_t bins,
                                                     const Map& map, const Op& op,
                                                     const detail::pointee<const Out>& init,
                                                     const Out& out, source_location where) const {
  reduce_bins(items.count(), bins, detail::over(items, map), op, init, out, where);
}

template <class Items, class Map, class Out>
__device__ __forceinline__ void context::transform(const Items& items, const Map& map,
                                                   const Out& out, source_location where) const {
  detail::fork_transform(site_, detail::count_of(items), detail::transformation_of(items, map, out),
                         origin_of(detail::verb::transform, where));
}

template <class Items, class Map, class Op, class Out, class Init, class Total>
__device__ __forceinline__ void context::scan(const Items& items, const Map& map, const Op& op,
                                              const Init& init, const Out& out, const Total& total,
                                              source_location where) const {
  detail::start_scan(detail::as_fork(), site_, items, map, op, init, out, total,
                     origin_of(detail::verb::scan, where));
}

template <class Items, class Keep, class Map, class Out, class Count>
__device__ __forceinline__ void context::select(const Items& items, const Keep& keep,
                                                const Map& map, const Out& out, const Count& count,
                                                source_location where) const {
  detail::start_select(detail::as_fork(), site_, items, keep, map, out, count,
                       origin_of(detail::verb::select, where));
}

template <class Task, class Op, class Out>
__device__ __forceinline__ void context::explore(const Task& root, const Op& op,
                                                 const detail::pointee<const Out>& init,
                                                 const Out& out, source_location where) const {
  detail::fork_exploration(site_, root, op, init, detail::output_at(out),
                           origin_of(detail::verb::explore, where));
}

template <class Task, class Out>
__device__ __forceinline__ void context::recurse(const Task& root, const Out& out,
                                                 source_location where) const {
  detail::fork_recursion(site_, root, detail::output_at(out),
                         origin_of(detail::verb::recurse, where));
}

template <class A, class B, class C, class D, class E, class F, class G, class H, class Where>
__device__ __forceinline__ void context::sequence(const A& a, const B& b, const C& c, const D& d,
                                                  const E& e, const F& f, const G& g, const H& h,
                                                  Where where) const {
  detail::fork_sequence(site_, a, b, c, d, e, f, g, h, where);
}

template <class Function>
__device__ __forceinline__ void context::with_stream(const Function& function,
                                                     source_location where) const {
  detail::enqueue_stream_call(
      site_, detail::stream_call<Function>{function, origin_of(detail::verb::with_stream, where)});
}

template <class Function>
__device__ __forceinline__ void context::run_cub(const Function& function,
                                                 source_location where) const {
  detail::enqueue_stream_call(
      site_, detail::cub_call<Function>{function, origin_of(detail::verb::run_cub, where)});
}

template <class To, class From>
__device__ __forceinline__ void context::stage(To&& destination, const From& source,
                                               std::size_t bytes, source_location where) const {
  detail::transfer(site_, detail::span_copying(destination, source, bytes),
                   origin_of(detail::verb::stage, where));
}

template <class To, class From>
__device__ __forceinline__ void context::stage_2d(To&& destination, std::size_t destination_pitch,
                                                  const From& source, std::size_t source_pitch,
                                                  std::size_t row_bytes, std::size_t rows,
                                                  source_location where) const {
  detail::transfer_2d(site_, detail::span_copying(destination, source, row_bytes),
                      destination_pitch, source_pitch, rows,
                      origin_of(detail::verb::stage_2d, where));
}

template <class To>
__device__ __forceinline__ void context::fill(To&& destination, const detail::pointee<To>& value,
                                              std::size_t count, source_location where) const {
  detail::transfer(site_, detail::span_filling(detail::output_at(destination), value, count),
                   origin_of(detail::verb::fill, where));
}

template <class To>
__device__ __forceinline__ void context::fill_2d(To&& destination, std::size_t pitch,
                                                 const detail::pointee<To>& value,
                                                 std::size_t row_count, std::size_t rows,
                                                 source_location where) const {
  const detail::origin from = origin_of(detail::verb::fill_2d, where);
  constexpr std::size_t alignment = alignof(detail::pointee<To>);
  if (pitch % alignment != 0) {
    detail::raise(site_, from, {detail::cause::pitch_misaligned, pitch, alignment});
    return;
  }
  detail::transfer_2d(site_, detail::span_filling(detail::output_at(destination), value, row_count),
                      pitch, pitch, rows, from);
}

template <class T>
__device__ __forceinline__ T* context::allocate(std::size_t count, source_location where) const {
  return detail::take_memory<T, false>(site_, count, origin_of(detail::verb::allocate, where));
}

template <class T>
__device__ __forceinline__ T* context::allocate(const arena_view& arena, std::size_t count,
                                                source_location where) const {
  return detail::take_from_arena<T>(site_, state_of(arena), count,
                                    origin_of(detail::verb::allocate, where));
}

template <class T>
__device__ __forceinline__ T* context::scratch(std::size_t count, source_location where) const {
  return detail::take_memory<T, true>(site_, count, origin_of(detail::verb::scratch, where));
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
