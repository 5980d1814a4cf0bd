#pragma once

#include <cdp/detail/executor/workspace_plan.hpp>
#include <cdp/executor_options.hpp>
#include <cdp/run_request.cuh>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace cdp {

/// What one run did. The counts of waves and launches depend on timing, and are no contract.
struct run_statistics {
  std::uint64_t waves = 0;           ///< Waves after the root.
  std::uint64_t resident_waves = 0;  ///< Those of them that the crew ran, with no launch.
  std::uint64_t launches = 0;  ///< Child grids: the user's kernels, and those that ran bodies.
  std::uint64_t runtime_copies = 0;      ///< Copies and fills made by the device runtime.
  std::size_t peak_workspace_bytes = 0;  ///< A workspace just large enough for the run.
  std::uint64_t kernel_copies = 0;       ///< Copies and fills made by cdpkit's own code.
  /// Items of `spawn`, `then` and block tasks that waves ran, where a step counts as one. Those of
  /// the root, and those that ran in the calling warp, are left out.
  std::uint64_t items = 0;
  std::uint64_t tree_tasks = 0;  ///< Those that `explore` and `recurse` ran, roots included.
};

/// Starts runs on the GPU that was current when it was made, and reports their faults.
///
/// Runs are asynchronous and never overlap. Later work in a run's stream sees the whole run.
/// Every call that starts a run first throws any fault that has arrived and nobody has seen; that
/// run is then not started. After a cdp::error the executor can run again, unless it is `sticky()`.
///
/// A run on a stream that is being captured becomes part of the graph, and each replay counts as a
/// run. The executor must outlive the graph's launches.
///
/// For one host thread at a time. Move-only. The destructor waits for the last run, and prints to
/// standard error a fault that nobody has seen.
class executor : detail::misuse::of_runs {
 public:
  /// Throws cdp::error if the workspace cannot be had.
  explicit executor(const executor_options& options = {},
                    source_location where = source_location::current())
      : target_(detail::open_channel(options, where)), channel_(target_.channel) {}

  /// Starts a run whose root is `body(ctx, i)` or `body(i)` for each `i` in `[0, count)`.
  template <class Body>
  void run(std::size_t count, const Body& body,
           source_location where = source_location::current()) {
    on(stream()).run(count, body, where);
  }

  /// The same over an extent.
  template <class Body>
  void run(const extent& items, const Body& body,
           source_location where = source_location::current()) {
    on(stream()).run(items, body, where);
  }

  /// Starts a run whose root is one call of `step(ctx)` or `step()`.
  template <class Step>
  void run(const Step& step, source_location where = source_location::current()) {
    on(stream()).run(step, where);
  }

  /// Starts a run whose root is a block for each `i` in `[0, count)`; see `context::spawn_blocks`.
  template <unsigned Threads, class Body>
  void run_blocks(std::size_t count, const Body& body, std::size_t shared_bytes = 0,
                  source_location where = source_location::current()) {
    on(stream()).template run_blocks<Threads>(count, body, shared_bytes, where);
  }

  /// The same over an extent, with threads in up to three dimensions.
  template <unsigned X, unsigned Y = 1, unsigned Z = 1, class Body>
  void run_blocks(const extent& tasks, const Body& body, std::size_t shared_bytes = 0,
                  source_location where = source_location::current()) {
    on(stream()).template run_blocks<X, Y, Z>(tasks, body, shared_bytes, where);
  }

  /// Starts a run whose root is `kernel(ctx, arguments...)`. Throws cdp::error on a bad shape.
  /// A pointer parameter also takes any of cdpkit's buffers, or a Thrust pointer, iterator or
  /// device container.
  template <class... Parameters, class... Arguments>
  __forceinline__ void run_kernel(void (*kernel)(context, Parameters...), const shape& shape,
                                  Arguments&&... arguments) {
    on(stream()).run_kernel(kernel, shape, std::forward<Arguments>(arguments)...);
  }

  /// Starts a run whose root is one call of `program(team)`, in one device thread; see cdp::team.
  template <class Program>
  void run_program(const Program& program, source_location where = source_location::current()) {
    on(stream()).run_program(program, where);
  }

  /// Starts a run whose root was compiled at run time; see <cdp/module.cuh>. Throws cdp::error
  /// unless the arguments fit the parameters, since none can be converted.
  template <class... Arguments>
  void run_kernel(const module_kernel& kernel, const shape& shape, Arguments&&... arguments) {
    on(stream()).run_kernel(kernel, shape, std::forward<Arguments>(arguments)...);
  }

  /// The same for a module's program.
  template <class... Arguments>
  void run_program(const module_kernel& program, Arguments&&... arguments) {
    on(stream()).run_program(program, std::forward<Arguments>(arguments)...);
  }

  /// Starts a run of one call; see `context::transform`.
  template <class Items = extent, class Map, class Out>
  void transform(const Items& items, const Map& map, const Out& out,
                 source_location where = source_location::current()) {
    on(stream()).transform(items, map, out, where);
  }

  /// Starts a run of one call; see `context::scan`.
  template <class Items = extent, class Map, class Op, class Out,
            class Init = detail::pointee<const Out>, class Total = std::nullptr_t>
  void scan(const Items& items, const Map& map, const Op& op, const Init& init, const Out& out,
            const Total& total = nullptr, source_location where = source_location::current()) {
    on(stream()).scan(items, map, op, init, out, total, where);
  }

  /// Starts a run of one call; see `context::select`.
  template <class Items = extent, class Keep, class Map, class Out, class Count>
  void select(const Items& items, const Keep& keep, const Map& map, const Out& out,
              const Count& count, source_location where = source_location::current()) {
    on(stream()).select(items, keep, map, out, count, where);
  }

  /// Starts a run of one tree; see `context::explore`.
  template <class Task, class Op, class Out>
  void explore(const Task& root, const Op& op, const detail::pointee<const Out>& init,
               const Out& out, source_location where = source_location::current()) {
    on(stream()).explore(root, op, init, out, where);
  }

  /// Starts a run of one tree; see `context::recurse`.
  template <class Task, class Out>
  void recurse(const Task& root, const Out& out,
               source_location where = source_location::current()) {
    on(stream()).recurse(root, out, where);
  }

  // For calls that fit none of the above: each stops the compiler, and says what to write.
  using of_runs::run;
  using of_runs::run_blocks;
  using of_runs::run_kernel;
  using of_runs::run_program;
  using of_runs::scan;
  using of_runs::select;
  using of_runs::transform;

  /// For a run on another stream of the same GPU.
  [[nodiscard]] run_request<> on(cudaStream_t stream) { return {target_, stream, {}}; }

  /// For a run whose tasks read a copy of `value` through `ctx.input<T>()`.
  template <class T>
  [[nodiscard]] run_request<T> with_input(const T& value) {
    return on(stream()).with_input(value);
  }

  /// Blocks until every run has ended. Throws cdp::error for the first fault, and if the
  /// executor's runs are being captured; so do `wait_for` and `check`.
  void wait() { detail::wait_for_runs(*channel_); }

  /// As `wait`, but gives up after `timeout`. Says whether every run has ended.
  template <class Rep, class Period>
  [[nodiscard]] bool wait_for(std::chrono::duration<Rep, Period> timeout) {
    return detail::wait_for_runs(*channel_, std::chrono::duration<double>(timeout).count());
  }

  /// Stops every run that has been started, once its running wave or batch of launches has ended.
  /// If that left work undone, the next `wait`, `check` or run throws. Does not block, and may be
  /// called from any thread, also while another one waits.
  void cancel() noexcept { detail::cancel_runs(*channel_); }

  /// Does not block. Throws cdp::error if a fault has arrived; else says whether every run has
  /// ended.
  bool check() { return detail::poll_runs(*channel_); }

  /// Where runs go unless `on` says otherwise.
  [[nodiscard]] cudaStream_t stream() const { return target_.stream; }

  /// Those of the last run. Call it once that run has ended.
  [[nodiscard]] run_statistics statistics() const {
    const detail::run_totals totals = detail::totals_of(*channel_);
    return {totals.waves,
            totals.resident_waves,
            totals.launches,
            totals.runtime_copies,
            (std::max)(detail::workspace_bytes_for(totals.peak_pages), detail::min_workspace_bytes),
            totals.kernel_copies,
            totals.items,
            totals.tree_tasks};
  }

 private:
  /// Null once `gpu` has been moved from.
  friend detail::run_channel* channel_of(executor& gpu) { return gpu.channel_.get(); }

  struct closer {
    void operator()(detail::run_channel* channel) const { detail::close_channel(channel); }
  };

  detail::run_target target_;
  std::unique_ptr<detail::run_channel, closer> channel_;
};

}  // namespace cdp
