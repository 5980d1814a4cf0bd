// cdp::team, for a file of functions that programs call. <cdp/cdp.cuh> includes it.
#pragma once

#include <cdp/device.cuh>
// After the checks of the one above.
#include <cdp/paced_stream.cuh>
#include <cdp/scratch_buffer.cuh>

namespace cdp {

/// A *program's* handle on the GPU. A program is a function that `executor::run_program` calls
/// once, in one device thread. Each call on its team returns when the call's work has ended, with
/// all that this work forked or joined, and the program then sees every write.
///
/// After a fault or a cancel, the program's next call does not return: its thread ends there, and
/// runs no destructor.
///
/// Bodies are as for a cdp::context. They run in other threads, so they capture by value: the
/// address of one of the program's locals is a fault. A team may be passed to any function, but not
/// into a body.
///
/// `launch`, `with_stream`, `run_cub`, trees and block tasks that the crew cannot run wait for a
/// child grid, as every call does in strict mode. That is a fault once it has taken
/// `executor_options::child_deadline`, but a tree need only start by then.
class team : detail::misuse::of_team {
 public:
  /// For the library alone. A program receives its team as a parameter.
  __device__ explicit team(detail::program_pass* pass) : pass_(pass) {}

  // Not being trivially copyable keeps it out of bodies' captures.
  // NOLINTNEXTLINE(modernize-use-equals-default)
  __host__ __device__ team(const team& other) : pass_(other.pass_) {}
  team& operator=(const team&) = delete;

  /// Runs `body(i)` or `body(ctx, i)` for each `i` in `[0, count)`.
  template <class Body>
  __device__ __forceinline__ void for_each(
      std::size_t count, const Body& body,
      source_location where = source_location::current()) const {
    detail::check_body<Body>();
    const detail::origin from = origin_of(detail::verb::for_each, where);
    if (count == 0) return detail::call_nothing(pass(), from);
    detail::call_loop(pass(), count, detail::each_item<Body>{body}, from);
  }

  /// The same over an extent.
  template <class Body>
  __device__ __forceinline__ void for_each(
      const extent& items, const Body& body,
      source_location where = source_location::current()) const {
    for_each(items.count(), detail::over(items, body), where);
  }

  /// Runs a task of `Threads` threads for each `i` in `[0, count)`; see `context::spawn_blocks`.
  template <unsigned Threads, class Body>
  __device__ __forceinline__ void for_each_block(
      std::size_t count, const Body& body, std::size_t shared_bytes = 0,
      source_location where = source_location::current()) const {
    detail::call_blocks<detail::block_shape<Threads>>(
        pass(), count, body, shared_bytes, origin_of(detail::verb::for_each_block, where));
  }

  /// The same over an extent, with threads in up to three dimensions.
  template <unsigned X, unsigned Y = 1, unsigned Z = 1, class Body>
  __device__ __forceinline__ void for_each_block(
      const extent& tasks, const Body& body, std::size_t shared_bytes = 0,
      source_location where = source_location::current()) const {
    detail::call_blocks<detail::block_shape<X, Y, Z>>(
        pass(), tasks, body, shared_bytes, origin_of(detail::verb::for_each_block, where));
  }

  /// Returns `init` and every `map(i)` for `i` in `[0, count)`, combined by `op`, which must be
  /// associative and commutative. `map` is called once for each item, and may write. On one model
  /// of GPU, the same values always give the same bits.
  ///
  /// The result has the type of `init`, or for numbers the wider of that and the map's.
  template <class Map, class Op, class Init = typename detail::mapped_by<Map>::type>
  __device__ __forceinline__ auto reduce(std::size_t count, const Map& map, const Op& op,
                                         const Init& init,
                                         source_location where = source_location::current()) const {
    using result = typename detail::folded_as<typename detail::mapped_by<Map>::type, Init>::type;
    const detail::origin from = origin_of(detail::verb::reduce, where);
    const result first = init;
    if (count == 0) {
      detail::call_nothing(pass(), from);
      return first;
    }
    return static_cast<result>(
        op(first, detail::call_reduction<result>(pass(), count, map, op, from)));
  }

  /// The same over an extent.
  template <class Map, class Op,
            class Init = typename detail::mapped_by<detail::indexed<Map>>::type>
  __device__ __forceinline__ auto reduce(const extent& items, const Map& map, const Op& op,
                                         const Init& init,
                                         source_location where = source_location::current()) const {
    return reduce(items.count(), detail::over(items, map), op, init, where);
  }

  /// `reduce` with `+`, from zero. Small integers add up as `int`, and `bool` as `std::size_t`.
  template <class Map>
  __device__ __forceinline__ auto sum(std::size_t count, const Map& map,
                                      source_location where = source_location::current()) const {
    using result = detail::summed_as<typename detail::mapped_by<Map>::type>;
    const detail::origin from = origin_of(detail::verb::sum, where);
    if (count == 0) {
      detail::call_nothing(pass(), from);
      return result();
    }
    return detail::call_reduction<result>(pass(), count, map, detail::added<result>(), from);
  }

  /// The same over an extent.
  template <class Map>
  __device__ __forceinline__ auto sum(const extent& items, const Map& map,
                                      source_location where = source_location::current()) const {
    return sum(items.count(), detail::over(items, map), where);
  }

  /// `out[i] = map(i)` for each `i` in `[0, items)`; see `context::transform`.
  template <class Items = extent, class Map, class Out>
  __device__ __forceinline__ void transform(
      const Items& items, const Map& map, const Out& out,
      source_location where = source_location::current()) const {
    detail::call_transform(pass(), detail::count_of(items),
                           detail::transformation_of(items, map, out),
                           origin_of(detail::verb::transform, where));
  }

  /// Runs a scan, as `context::scan` forks one, and returns its total.
  template <class Items = extent, class Map, class Op, class Out,
            class Init = detail::pointee<const Out>>
  __device__ __forceinline__ auto scan(const Items& items, const Map& map, const Op& op,
                                       const Init& init, const Out& out,
                                       source_location where = source_location::current()) const {
    using result = typename detail::scanned_as<Items, Map, Init, Out>::type;
    return result_of<result>(detail::verb::scan, where, [&](const context& ctx, result* total) {
      ctx.scan(items, map, op, init, out, total, where);
    });
  }

  /// Runs a select, as `context::select` forks one, and returns how many items it has kept.
  template <class Items = extent, class Keep, class Map, class Out>
  __device__ __forceinline__ std::size_t select(
      const Items& items, const Keep& keep, const Map& map, const Out& out,
      source_location where = source_location::current()) const {
    return result_of<std::size_t>(detail::verb::select, where,
                                  [&](const context& ctx, std::size_t* count) {
                                    ctx.select(items, keep, map, out, count, where);
                                  });
  }

  /// Runs a tree, as `context::explore` forks one, and returns its result. That has the type of
  /// `init`, or for numbers the wider of that and the task's.
  template <class Task, class Op, class Init = detail::value_of<Task>>
  __device__ __forceinline__ auto explore(
      const Task& root, const Op& op, const Init& init,
      source_location where = source_location::current()) const {
    using result = typename detail::folded_as<detail::value_of<Task>, Init>::type;
    return result_of<result>(detail::verb::explore, where, [&](const context& ctx, result* out) {
      ctx.explore(root, op, init, out, where);
    });
  }

  /// Runs a tree, as `context::recurse` forks one, and returns its root's result.
  template <class Task>
  __device__ __forceinline__ auto recurse(
      const Task& root, source_location where = source_location::current()) const {
    using result = detail::value_of<Task>;
    return result_of<result>(detail::verb::recurse, where, [&](const context& ctx, result* out) {
      ctx.recurse(root, out, where);
    });
  }

  /// Calls `cudaError_t function(cdp::paced_stream)` in the program's thread, for any number of raw
  /// launches and device-runtime calls, and waits for them. Faults if it returns an error, or
  /// leaves one. A function that takes a plain `cudaStream_t` is not paced, and may make 118.
  template <class Function>
  __device__ __forceinline__ void with_stream(
      [[maybe_unused]] const Function& function,
      source_location where = source_location::current()) const {
    detail::check_stream_function<Function, paced_stream>();
    pass().call.name = detail::signature_naming<Function>();
    detail::make_call(pass(), detail::call_kind::stream,
                      origin_of(detail::verb::with_stream, where));
    if constexpr (detail::returns_status<Function, paced_stream>) {
      detail::close_stream(pass(), function(paced_stream(pass_)));
    }
  }

  /// Calls `step(ctx)` or `step()` in the program's thread, and waits for all that it forks or
  /// joins. Its forks run side by side.
  template <class Step>
  __device__ __forceinline__ void run(const Step& step,
                                      source_location where = source_location::current()) const {
    detail::check_storable<Step>();
    const detail::origin from = origin_of(detail::verb::run, where);
    detail::fork_and_wait(pass(), from, [&](const detail::task_site& site) {
      if (!raise_any(site, from, detail::check_captures(site, step))) {
        detail::call_body(detail::as_body(step), site, 0);
      }
    });
  }

  /// `context::reduce_bins`, and then a wait for it.
  template <class Map, class Op, class Out>
  __device__ __forceinline__ void reduce_bins(
      std::size_t count, std::size_t bins, const Map& map, const Op& op,
      const detail::pointee<const Out>& init, const Out& out,
      source_location where = source_location::current()) const {
    blocking(detail::verb::reduce_bins, where,
             [&](const context& ctx) { ctx.reduce_bins(count, bins, map, op, init, out, where); });
  }

  /// The same over an extent.
  template <class Map, class Op, class Out>
  __device__ __forceinline__ void reduce_bins(
      const extent& items, std::size_t bins, const Map& map, const Op& op,
      const detail::pointee<const Out>& init, const Out& out,
      source_location where = source_location::current()) const {
    blocking(detail::verb::reduce_bins, where,
             [&](const context& ctx) { ctx.reduce_bins(items, bins, map, op, init, out, where); });
  }

  /// `context::stage`, and then a wait for it.
  template <class To, class From>
  __device__ __forceinline__ void stage(To&& destination, const From& source, std::size_t bytes,
                                        source_location where = source_location::current()) const {
    blocking(detail::verb::stage, where,
             [&](const context& ctx) { ctx.stage(destination, source, bytes, where); });
  }

  /// `context::stage_2d`, and then a wait for it.
  template <class To, class From>
  __device__ __forceinline__ void stage_2d(
      To&& destination, std::size_t destination_pitch, const From& source, std::size_t source_pitch,
      std::size_t row_bytes, std::size_t rows,
      source_location where = source_location::current()) const {
    blocking(detail::verb::stage_2d, where, [&](const context& ctx) {
      ctx.stage_2d(destination, destination_pitch, source, source_pitch, row_bytes, rows, where);
    });
  }

  /// `context::fill`, and then a wait for it.
  template <class To>
  __device__ __forceinline__ void fill(To&& destination, const detail::pointee<To>& value,
                                       std::size_t count,
                                       source_location where = source_location::current()) const {
    blocking(detail::verb::fill, where,
             [&](const context& ctx) { ctx.fill(destination, value, count, where); });
  }

  /// `context::fill_2d`, and then a wait for it.
  template <class To>
  __device__ __forceinline__ void fill_2d(
      To&& destination, std::size_t pitch, const detail::pointee<To>& value, std::size_t row_count,
      std::size_t rows, source_location where = source_location::current()) const {
    blocking(detail::verb::fill_2d, where, [&](const context& ctx) {
      ctx.fill_2d(destination, pitch, value, row_count, rows, where);
    });
  }

  /// `context::launch`, and then a wait for it.
  template <class... Parameters, class... Arguments>
  __device__ __forceinline__ void launch(void (*kernel)(Parameters...), const shape& shape,
                                         const Arguments&... arguments) const {
    blocking(detail::verb::launch, shape.where(),
             [&](const context& ctx) { ctx.launch(kernel, shape, arguments...); });
  }

  /// `context::run_cub`, and then a wait for it.
  template <class Function>
  __device__ __forceinline__ void run_cub(
      const Function& function, source_location where = source_location::current()) const {
    blocking(detail::verb::run_cub, where,
             [&](const context& ctx) { ctx.run_cub(function, where); });
  }

  /// Uninitialised workspace memory, valid until the executor's next run starts. Null if the
  /// workspace is full, which is a fault.
  template <class T>
  [[nodiscard]] __device__ T* allocate(std::size_t count,
                                       source_location where = source_location::current()) const {
    return context(site_in(pass())).allocate<T>(count, where);
  }

  /// The same from an arena, where it stays until the arena is reset or destroyed.
  template <class T>
  [[nodiscard]] __device__ T* allocate(const arena_view& arena, std::size_t count,
                                       source_location where = source_location::current()) const {
    return context(site_in(pass())).allocate<T>(arena, count, where);
  }

  /// Workspace memory that is valid until the result goes out of scope, so a loop does not grow.
  template <class T>
  [[nodiscard]] __device__ scratch_buffer<T> scratch(
      std::size_t count, source_location where = source_location::current()) const {
    return {pass_, count, origin_of(detail::verb::scratch, where)};
  }

  /// The value given to the run by `executor::with_input`. If there is none of type `T`, this
  /// faults and ends the program.
  template <class T>
  [[nodiscard]] __device__ const T& input(
      source_location where = source_location::current()) const {
    return context(site_in(pass())).input<T>(where);
  }

  /// A fault, whose `code` the host finds in `error::user_code()`. The call returns, and the
  /// program ends at its next.
  __device__ void fail(int code, source_location where = source_location::current()) const {
    context(site_in(pass())).fail(code, where);
  }

  // For calls that fit none of the above: each stops the compiler, and says what to write.
  using of_team::allocate;
  using of_team::fill;
  using of_team::fill_2d;
  using of_team::for_each;
  using of_team::for_each_block;
  using of_team::input;
  using of_team::launch;
  using of_team::reduce;
  using of_team::reduce_bins;
  using of_team::scan;
  using of_team::scratch;
  using of_team::select;
  using of_team::stage;
  using of_team::stage_2d;
  using of_team::transform;

 private:
  [[nodiscard]] __device__ __forceinline__ detail::program_pass& pass() const {
    return *detail::in_shared(pass_);
  }

  template <class Verb>
  __device__ __forceinline__ void blocking(detail::verb called, source_location where,
                                           const Verb& verb) const {
    detail::fork_and_wait(pass(), origin_of(called, where),
                          [&](const detail::task_site& site) { verb(context(site)); });
  }

  /// The same for a verb that has an output.
  template <class T, class Verb>
  __device__ __forceinline__ T result_of(detail::verb called, source_location where,
                                         const Verb& verb) const {
    T* out = detail::take_kept_scratch<T>(pass(), 1, origin_of(called, where));
    blocking(called, where, [&](const context& ctx) { verb(ctx, out); });
    const T found = *out;
    detail::release_kept_scratch(pass(), out, sizeof(T));
    return found;
  }

  detail::program_pass* pass_;
};

}  // namespace cdp
