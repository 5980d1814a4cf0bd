#pragma once

#include <cdp/detail/cuda/host_launch.hpp>
#include <cdp/detail/executor/misused_runs.cuh>
#include <cdp/detail/executor/run_calls.cuh>
#include <cdp/detail/program/program_kernel.cuh>
#include <cdp/detail/scheduler/root.cuh>
#include <cdp/detail/support/profiler_range.hpp>
#include <cdp/device.cuh>

namespace cdp {

namespace detail {

struct no_input {};

// In <cdp/module.cuh>.
struct module_runs;
template <class Input>
struct module_call;

/// The host cannot tell what a `__device__` lambda takes.
template <class Body, class Place>
constexpr bool may_take_block() {
#if defined(__CUDACC_EXTENDED_LAMBDA__)
  if constexpr (__nv_is_extended_device_lambda_closure_type(Body)) {
    return true;
  } else
#endif
  {
    return takes_block<Body, Place>;
  }
}

}  // namespace detail

/// A stream and an input, on their way to a run: `gpu.on(stream).with_input(value).run(...)`.
/// It refers to its executor, and can start any number of runs. See cdp::executor for the calls.
template <class Input = detail::no_input>
class run_request : detail::misuse::of_runs {
 public:
  /// The same request, for another stream.
  [[nodiscard]] run_request on(cudaStream_t stream) const { return {target_, stream, input_}; }

  /// The same request, with a copy of `value` for `ctx.input<T>()`.
  template <class T>
  [[nodiscard]] run_request<T> with_input(const T& value) const {
    return {target_, stream_, value};
  }

  /// As `executor::run`.
  template <class Body>
  void run(std::size_t count, const Body& body,
           source_location where = source_location::current()) const {
    constexpr std::size_t most_per_grid = std::size_t{0x7fffffff} * detail::root_threads;
    if (count >= detail::max_items) {
      detail::refuse_run({detail::cause::too_many_items, count}, detail::verb::run, where);
    }
    const detail::profiler_range range("cdp::run");
    const detail::device_scope scope(target_.device);
    cudaError_t status =
        begin(detail::run_root<Body>, detail::verb::run, where,
              detail::signature_naming<typename detail::traced_type<Body>::type>(), count);
    for (std::size_t first = 0; first < count && status == cudaSuccess; first += most_per_grid) {
      const shape grid = cover((std::min)(count - first, most_per_grid), detail::root_threads);
      status = launch(detail::run_root<Body>, grid, target_.mode, first, count, body);
    }
    end(status, detail::verb::run, where);
  }

  template <class Body>
  void run(const extent& items, const Body& body,
           source_location where = source_location::current()) const {
    run(items.count(), detail::over(items, body), where);
  }

  template <class Step>
  void run(const Step& step, source_location where = source_location::current()) const {
    const detail::profiler_range range("cdp::run");
    const detail::device_scope scope(target_.device);
    cudaError_t status = begin(detail::run_root_step<Step>, detail::verb::run, where,
                               detail::signature_naming<Step>(), 1);
    if (status == cudaSuccess) {
      status = launch(detail::run_root_step<Step>, {1, 1}, target_.mode, target_.cancel, step);
    }
    end(status, detail::verb::run, where);
  }

  /// As `executor::run_blocks`.
  template <unsigned Threads, class Body>
  void run_blocks(std::size_t count, const Body& body, std::size_t shared_bytes = 0,
                  source_location where = source_location::current()) const {
    run_tasks<detail::block_shape<Threads>, std::size_t>(detail::call_of(count, body, shared_bytes),
                                                         where);
  }

  template <unsigned X, unsigned Y = 1, unsigned Z = 1, class Body>
  void run_blocks(const extent& tasks, const Body& body, std::size_t shared_bytes = 0,
                  source_location where = source_location::current()) const {
    run_tasks<detail::block_shape<X, Y, Z>, index>(detail::call_of(tasks, body, shared_bytes),
                                                   where);
  }

  /// As `executor::run_kernel`.
  template <class... Parameters, class... Arguments>
  __forceinline__ void run_kernel(void (*kernel)(context, Parameters...), const shape& shape,
                                  Arguments&&... arguments) const {
    static_assert(sizeof...(Arguments) == sizeof...(Parameters),
                  "cdpkit: give a kernel one argument for each parameter, apart from its context.");
    check_root_shape(shape);
    if constexpr (sizeof...(Arguments) == sizeof...(Parameters)) {
      const detail::device_scope scope(target_.device);
      // Views of managed buffers last until the crew too is in the stream.
      start_with<Parameters...>(
          detail::kernel_address(kernel), shape,
          detail::host_parameter<Parameters>(
              detail::lent(std::forward<Arguments>(arguments), stream_, shape.where()))...);
    }
  }

  template <class... Arguments>
  void run_kernel(const module_kernel& kernel, const shape& shape, Arguments&&... arguments) const {
    detail::module_call<Input>::run_kernel(*this, kernel, shape,
                                           std::forward<Arguments>(arguments)...);
  }

  /// As `executor::run_program`.
  template <class... Arguments>
  void run_program(const module_kernel& program, Arguments&&... arguments) const {
    detail::module_call<Input>::run_program(*this, program, std::forward<Arguments>(arguments)...);
  }

  template <class Program>
  void run_program(const Program& program,
                   source_location where = source_location::current()) const {
    void* arguments[] = {nullptr, nullptr, const_cast<void*>(static_cast<const void*>(&program))};
    start_program(detail::kernel_address(detail::run_program<Program>), arguments,
                  detail::signature_naming<Program>(), where);
  }

  /// As `executor::transform`.
  template <class Items = extent, class Map, class Out>
  void transform(const Items& items, const Map& map, const Out& out,
                 source_location where = source_location::current()) const {
    run_call<Map>(detail::transform_root<Items, Map, detail::plain_output_t<Out>>, "cdp::transform",
                  grid_for(items, 8, 1U << 24), origin_of(detail::verb::root_transform, where),
                  items, map, detail::unwrapped(out));
  }

  /// As `executor::scan`.
  template <class Items = extent, class Map, class Op, class Out,
            class Init = detail::pointee<const Out>, class Total = std::nullptr_t>
  void scan(const Items& items, const Map& map, const Op& op, const Init& init, const Out& out,
            const Total& total = nullptr,
            source_location where = source_location::current()) const {
    run_call<Map>(detail::scan_root<Items, Map, Op, Init, detail::plain_output_t<Out>,
                                    detail::plain_output_t<Total>>,
                  "cdp::scan", grid_for(items, 1, 8 * target_.crew_blocks),
                  origin_of(detail::verb::root_scan, where), items, map, op, init,
                  detail::unwrapped(out), detail::unwrapped(total));
  }

  /// As `executor::select`.
  template <class Items = extent, class Keep, class Map, class Out, class Count>
  void select(const Items& items, const Keep& keep, const Map& map, const Out& out,
              const Count& count, source_location where = source_location::current()) const {
    run_call<Keep>(detail::select_root<Items, Keep, Map, detail::plain_output_t<Out>,
                                       detail::plain_output_t<Count>>,
                   "cdp::select", grid_for(items, 1, 8 * target_.crew_blocks),
                   origin_of(detail::verb::root_select, where), items, keep, map,
                   detail::unwrapped(out), detail::unwrapped(count));
  }

  /// As `executor::explore`.
  template <class Task, class Op, class Out>
  void explore(const Task& root, const Op& op, const detail::pointee<const Out>& init,
               const Out& out, source_location where = source_location::current()) const {
    run_call<Task>(detail::explore_root<Task, Op, detail::pointee<const Out>>, "cdp::explore",
                   {1, 1}, origin_of(detail::verb::root_explore, where), root, op, init,
                   detail::output_at(out));
  }

  /// As `executor::recurse`.
  template <class Task, class Out>
  void recurse(const Task& root, const Out& out,
               source_location where = source_location::current()) const {
    run_call<Task>(detail::recurse_root<Task, detail::pointee<const Out>>, "cdp::recurse", {1, 1},
                   origin_of(detail::verb::root_recurse, where), root, detail::output_at(out));
  }

  // For calls that fit none of the above: each stops the compiler, and says what to write.
  using of_runs::run;
  using of_runs::run_blocks;
  using of_runs::run_kernel;
  using of_runs::run_program;
  using of_runs::scan;
  using of_runs::select;
  using of_runs::transform;

 private:
  friend class executor;
  friend struct detail::module_runs;
  template <class>
  friend class run_request;

  run_request(const detail::run_target& target, cudaStream_t stream, const Input& input)
      : target_(target), stream_(stream), input_(input) {}

  template <class Shape, class Place, class Body>
  void run_tasks(const detail::block_call<Body>& call, source_location where) const {
    detail::check_block_threads<Shape::threads>();
    constexpr detail::verb called = detail::verb::run_blocks;
    const std::size_t count = call.tasks;
    if (count >= detail::unit_limit) {
      detail::refuse_run({detail::cause::too_many_blocks, count}, called, where);
    }
    const detail::profiler_range range("cdp::run_blocks");
    const detail::device_scope scope(target_.device);
    const auto kernel = detail::run_root_blocks<Shape, Place, Body>;
    if constexpr (detail::may_take_block<Body, Place>()) {
      if (call.shared_bytes != 0) {
        detail::allow_shared(*target_.channel, detail::kernel_address(kernel), Shape::threads,
                             call.shared_bytes, where);
      }
    } else if (call.shared_bytes > detail::max_block_shared_bytes) {
      const detail::problem found(detail::cause::too_much_block_shared, call.shared_bytes);
      detail::refuse_run(found, called, where);
    }
    cudaError_t status = begin(kernel, called, where, detail::signature_naming<Body>(), count);
    for (std::size_t first = 0; first < count && status == cudaSuccess;
         first += detail::max_grid_blocks) {
      const auto items =
          static_cast<unsigned>(detail::min_of(count - first, detail::max_grid_blocks));
      const detail::pair_shuffle order{target_.mode.strict ? items : 0,
                                       detail::shuffle_key(target_.seed, 0)};
      const unsigned blocks = detail::max_of(items, order.blocks());
      status = launch(kernel, {blocks, Shape::threads, call.shared_bytes}, target_.mode, first,
                      order, call);
    }
    end(status, called, where);
  }

  /// It fills in the first two of `arguments`, which every program's kernel has.
  __forceinline__ void start_program(const void* kernel, void** arguments, const char* body,
                                     source_location where) const {
    constexpr detail::verb called = detail::verb::run_program;
    constexpr unsigned shared_bytes = sizeof(detail::program_pass);
    const detail::profiler_range range("cdp::run_program");
    const detail::device_scope scope(target_.device);
    cudaError_t status = begin(kernel, called, where, body, 1);
    detail::program_settings settings{target_.child_deadline_ns, 0, false};
    if (status == cudaSuccess) {
      status =
          detail::prepare_program(*target_.channel, kernel, shared_bytes, settings.stack_bytes);
    }
    if (status == cudaSuccess) {
      detail::run_state* state = target_.state;
      arguments[0] = static_cast<void*>(&state);
      arguments[1] = &settings;
      status = detail::launch_addresses(
          kernel, {target_.crew_blocks, detail::crew_threads, shared_bytes}, stream_, arguments);
    }
    detail::end_run(*target_.channel, stream_, status, called, where);
  }

  /// With `each` items for a thread, but at least one block, and at most `most_blocks`.
  template <class Items>
  [[nodiscard]] static shape grid_for(const Items& items, unsigned each, unsigned most_blocks) {
    const detail::u64 blocks = detail::count_of(items) / (each * detail::pass_threads) + 1;
    return {static_cast<unsigned>(detail::min_of(blocks, most_blocks)), detail::pass_threads};
  }

  /// A root that is one call of a verb. A trace names the type `Named`.
  template <class Named, class Kernel, class... Arguments>
  void run_call(Kernel* kernel, const char* name, const shape& grid, const detail::origin& from,
                const Arguments&... arguments) const {
    const source_location where{from.file, from.line};
    const detail::profiler_range range(name);
    const detail::device_scope scope(target_.device);
    cudaError_t status = begin(kernel, from.called, where, detail::signature_naming<Named>(), 1);
    if (status == cudaSuccess) status = launch(kernel, grid, target_.mode, from, arguments...);
    end(status, from.called, where);
  }

  static void check_root_shape(const shape& shape) {
    const detail::problem found =
        shape.covers_nothing() ? detail::problem{} : detail::check_shape(shape);
    if (found.what != detail::cause::none) {
      detail::refuse_run(found, detail::verb::run_kernel, shape.where());
    }
  }

  template <class... Parameters>
  __forceinline__ void start_with(const void* kernel, const shape& shape,
                                  const Parameters&... values) const {
    void* arguments[] = {nullptr, const_cast<void*>(static_cast<const void*>(&values))...};
    start_kernel(kernel, arguments, shape, nullptr);
  }

  /// With its GPU current. It fills in the first of `arguments`. `crew` is as for `launch_crew`.
  __forceinline__ void start_kernel(const void* kernel, void** arguments, const shape& shape,
                                    const void* crew) const {
    const detail::profiler_range range("cdp::run_kernel");
    const dim3 grid = shape.grid();
    cudaError_t status = begin(kernel, detail::verb::run_kernel, shape.where(), nullptr,
                               std::size_t{grid.x} * grid.y * grid.z);
    context ctx({target_.state, target_.mode});
    arguments[0] = &ctx;
    if (status == cudaSuccess && !shape.covers_nothing()) {
      status = detail::launch_addresses(kernel, shape, stream_, arguments);
    }
    end(status, detail::verb::run_kernel, shape.where(), crew);
  }

  /// Launches one of the library's kernels, which all take the run's state first.
  template <class Kernel, class... Arguments>
  [[nodiscard]] __forceinline__ cudaError_t launch(Kernel* kernel, const shape& shape,
                                                   const Arguments&... arguments) const {
    return detail::launch_from_host(kernel, shape, stream_, target_.state, arguments...);
  }

  template <class... Parameters>
  [[nodiscard]] __forceinline__ cudaError_t begin(void (*root)(Parameters...), detail::verb called,
                                                  source_location where, const char* body,
                                                  std::size_t items) const {
    return begin(detail::kernel_address(root), called, where, body, items);
  }

  [[nodiscard]] __forceinline__ cudaError_t begin(const void* root, detail::verb called,
                                                  source_location where, const char* body,
                                                  std::size_t items) const {
    cudaError_t status = detail::begin_run(*target_.channel, stream_, where);
    if constexpr (!std::is_same_v<Input, detail::no_input>) {
      if (status == cudaSuccess) status = launch(detail::store_input<Input>, {1, 1}, input_);
    }
    if (status != cudaSuccess || !target_.is_traced) return status;
    return detail::begin_trace(*target_.channel, stream_, {root, body, items, called, where});
  }

  __forceinline__ void end(cudaError_t status, detail::verb called, source_location where,
                           const void* crew = nullptr) const {
    if (status == cudaSuccess) status = detail::launch_crew(*target_.channel, stream_, crew);
    detail::end_run(*target_.channel, stream_, status, called, where);
  }

  detail::run_target target_;
  cudaStream_t stream_;
  Input input_;
};

}  // namespace cdp
