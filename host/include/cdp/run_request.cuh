#pragma once

#include <cdp/detail/executor/misused_runs.cuh>
#include <cdp/detail/executor/run_channel.hpp>
#include <cdp/detail/scheduler/crew.cuh>
#include <cdp/detail/scheduler/root.cuh>
#include <cdp/device.cuh>

namespace cdp {

namespace detail {

static_assert(batch_slots < executor_pool_slots);

struct no_input {};

}  // namespace detail

/// A stream and an input, on their way to a run: `gpu.on(stream).with_input(value).run(...)`.
/// It refers to its executor, and can start any number of runs. See cdp::executor for the calls.
template <class Input = detail::no_input>
class run_request : detail::misuse::of_runs {
 public:
  [[nodiscard]] run_request on(cudaStream_t stream) const { return {*channel_, stream, input_}; }

  template <class T>
  [[nodiscard]] run_request<T> with_input(const T& value) const {
    return {*channel_, stream_, value};
  }

  template <class Body>
  void run(std::size_t count, const Body& body,
           source_location where = source_location::current()) const {
    constexpr std::size_t most_per_grid = std::size_t{0x7fffffff} * detail::root_threads;
    if (count >= detail::max_items) {
      throw detail::to_error({detail::cause::too_many_items, count}, detail::verb::run, where);
    }
    const detail::profiler_range range("cdp::run");
    const detail::device_scope scope(channel_->device());
    cudaError_t status = begin(detail::run_root<Body>, detail::verb::run, where,
                               detail::signature_naming<Body>(), count);
    for (std::size_t first = 0; first < count && status == cudaSuccess; first += most_per_grid) {
      const shape grid = cover((std::min)(count - first, most_per_grid), detail::root_threads);
      status = launch(detail::run_root<Body>, grid, channel_->mode(), first, count, body);
    }
    end(status, detail::verb::run, where);
  }

  template <class Step>
  void run(const Step& step, source_location where = source_location::current()) const {
    const detail::profiler_range range("cdp::run");
    const detail::device_scope scope(channel_->device());
    cudaError_t status = begin(detail::run_root_step<Step>, detail::verb::run, where,
                               detail::signature_naming<Step>(), 1);
    if (status == cudaSuccess) {
      status = launch(detail::run_root_step<Step>, {1, 1}, channel_->mode(), step);
    }
    end(status, detail::verb::run, where);
  }

  template <unsigned Threads, class Body>
  void run_blocks(std::size_t count, const Body& body, std::size_t shared_bytes = 0,
                  source_location where = source_location::current()) const {
    detail::check_block_threads<Threads>();
    constexpr detail::verb called = detail::verb::run_blocks;
    if (count >= detail::unit_limit) {
      throw detail::to_error({detail::cause::too_many_blocks, count}, called, where);
    }
    if (shared_bytes > detail::max_block_shared_bytes) {
      throw detail::to_error({detail::cause::too_much_block_shared, shared_bytes}, called, where);
    }
    const detail::profiler_range range("cdp::run_blocks");
    const detail::device_scope scope(channel_->device());
    cudaError_t status = begin(detail::run_root_blocks<Threads, Body>, called, where,
                               detail::signature_naming<Body>(), count);
    for (std::size_t first = 0; first < count && status == cudaSuccess;
         first += detail::max_grid_blocks) {
      const auto items =
          static_cast<unsigned>(detail::min_of(count - first, detail::max_grid_blocks));
      const detail::pair_shuffle order{channel_->mode().strict ? items : 0,
                                       detail::shuffle_key(channel_->layout().seed, 0)};
      const unsigned blocks = detail::max_of(items, order.blocks());
      status = launch(detail::run_root_blocks<Threads, Body>, {blocks, Threads, shared_bytes},
                      channel_->mode(), first, order, body);
    }
    end(status, called, where);
  }

  template <class... Parameters, class... Arguments>
  __forceinline__ void run_kernel(void (*kernel)(context, Parameters...), const shape& shape,
                                  Arguments&&... arguments) const {
    static_assert(sizeof...(Arguments) == sizeof...(Parameters),
                  "cdpkit: give a kernel one argument for each parameter, apart from its context.");
    const detail::problem found =
        shape.covers_nothing() ? detail::problem{} : detail::check_shape(shape);
    if (found.what != detail::cause::none) {
      throw detail::to_error(found, detail::verb::run_kernel, shape.where());
    }
    if constexpr (sizeof...(Arguments) == sizeof...(Parameters)) {
      const detail::profiler_range range("cdp::run_kernel");
      const detail::device_scope scope(channel_->device());
      run_checked_kernel(
          kernel, shape,
          detail::lent(std::forward<Arguments>(arguments), stream_, shape.where())...);
    }
  }

  // For calls that fit none of the above: each stops the compiler, and says what to write.
  using of_runs::run;
  using of_runs::run_blocks;
  using of_runs::run_kernel;

 private:
  friend class executor;
  template <class>
  friend class run_request;

  run_request(detail::run_channel& channel, cudaStream_t stream, const Input& input)
      : channel_(&channel), stream_(stream), input_(input) {}

  /// Apart, so that views of managed buffers last until the crew too is in the stream.
  template <class... Parameters, class... Arguments>
  __forceinline__ void run_checked_kernel(void (*kernel)(context, Parameters...),
                                          const shape& shape, Arguments&&... arguments) const {
    const dim3 grid = shape.grid();
    cudaError_t status = begin(kernel, detail::verb::run_kernel, shape.where(), nullptr,
                               std::size_t{grid.x} * grid.y * grid.z);
    if (status == cudaSuccess && !shape.covers_nothing()) {
      status = detail::launch_from_host(
          kernel, shape, stream_, context({channel_->state(), channel_->mode()}),
          detail::host_parameter<Parameters>(std::forward<Arguments>(arguments))...);
    }
    end(status, detail::verb::run_kernel, shape.where());
  }

  /// Launches one of the library's kernels, which all take the run's state first.
  template <class Kernel, class... Arguments>
  [[nodiscard]] __forceinline__ cudaError_t launch(Kernel* kernel, const shape& shape,
                                                   const Arguments&... arguments) const {
    return detail::launch_from_host(kernel, shape, stream_, channel_->state(), arguments...);
  }

  template <class Kernel>
  [[nodiscard]] __forceinline__ cudaError_t begin(Kernel* root, detail::verb called,
                                                  source_location where, const char* body,
                                                  std::size_t items) const {
    cudaError_t status = cudaSuccess;
    if (channel_->begin_run(stream_, where)) {
      const detail::workspace_layout& layout = channel_->layout();
      status = launch(detail::reset_workspace<>, {1, detail::reset_threads}, layout,
                      detail::cleared_bytes(layout), channel_->is_capturing());
    }
    // A body's static shared memory may take the crew past 48 KiB. A failure recurs at its launch.
    const void* crew = detail::kernel_address(&detail::run_crew<>);
    if (status == cudaSuccess && channel_->is_new_crew(crew)) {
      detail::ignore(cudaFuncSetAttribute(crew, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          sizeof(detail::scheduler_pass)));
    }
    if (channel_->mode().strict && status == cudaSuccess) {
      status = launch(detail::poison_allocations<>,
                      {channel_->layout().multiprocessors, detail::reset_threads});
    }
    if constexpr (!std::is_same_v<Input, detail::no_input>) {
      if (status == cudaSuccess) status = launch(detail::store_input<Input>, {1, 1}, input_);
    }
    if (channel_->layout().trace != nullptr && status == cudaSuccess) {
      load_ahead(detail::kernel_address(root));
      status = launch(detail::trace_root<>, {1, 1},
                      channel_->trace().root_record(called, where, body, items));
    }
    return status;
  }

  /// CUDA loads a kernel at its first launch, and the device runtime with the first that uses it.
  /// That takes a millisecond, which a trace would lay to the root. A failure here recurs, and is
  /// reported, at the real launch.
  __forceinline__ void load_ahead(const void* root) const {
    cudaFuncAttributes unused;
    detail::ignore(cudaFuncGetAttributes(&unused, root));
    if (channel_->is_capturing() || !channel_->trace().is_first_run()) return;
    detail::launch_from_host(detail::run_crew<>, {1, 1}, stream_, nullptr);
  }

  __forceinline__ void end(cudaError_t status, detail::verb called, source_location where) const {
    if (status == cudaSuccess) {
      status = launch(detail::run_crew<>, {detail::crew_blocks(channel_->layout()),
                                           detail::crew_threads, sizeof(detail::scheduler_pass)});
    }
    if (status == cudaSuccess && channel_->is_capturing()) {
      status = launch(detail::end_captured_run<>, {1, 1});
    }
    channel_->end_run(stream_, status, called, where);
  }

  detail::run_channel* channel_;
  cudaStream_t stream_;
  Input input_;
};

}  // namespace cdp
