// On the model alone: objects of the second GPU, used while the first is current, or none is.
#include <cdp/detail/executor/run_channel.hpp>
#include <cdp/testing/device_values.hpp>

#include "../model/model.hpp"
#include "mapping.hpp"
#include "runtime.hpp"

using cdp::detail::current_device;
using cdp::detail::run_channel;

namespace {

/// What is made before `leave()` is on GPU 1.
struct on_second_gpu : with_runtime {
  bool is_on_new_thread = GENERATE(false, true);

  on_second_gpu() { cdp::check(cudaSetDevice(1)); }

  void leave() const {
    if (is_on_new_thread) return model::become_new_thread();
    cdp::check(cudaSetDevice(0));
  }

  void check_thread_is_as_it_was() const {
    CHECK(cdp::detail::context_device() == (is_on_new_thread ? cdp::detail::no_device : 0));
    CHECK(model::has_context(0) == !is_on_new_thread);
    CHECK(model::counts().queries_without_context == 0);
  }
};

cdp::executor_options small_workspace() {
  cdp::executor_options options;
  options.workspace_bytes = mebibyte;
  return options;
}

}  // namespace

TEST_CASE_METHOD(on_second_gpu, "a region waits for the GPU of the stream that it copied in") {
  {
    const mapping source(mebibyte);
    const own_stream stream;
    cdp::device_buffer<char> device(source.size());
    const cdp::pinned_region region(source);
    leave();
    region.copy_to_device_async(device, 0, source.size(), stream);
  }  // The model notes a copy that outlives its pinning.
  check_thread_is_as_it_was();
}

TEST_CASE_METHOD(on_second_gpu, "buffers are freed without a context on another GPU") {
  {
    const cdp::device_buffer<unsigned> device(1);
    const cdp::pinned_buffer<unsigned> pinned(1);
    const cdp::managed_buffer<unsigned> managed(1);
    leave();
  }
  check_thread_is_as_it_was();
}

TEST_CASE_METHOD(on_second_gpu, "a managed buffer comes back from a GPU that is not current") {
  model::traits().has_concurrent_managed_access = GENERATE(false, true);
  {
    const own_stream stream;
    cdp::managed_buffer<unsigned> values(1);
    values.on_host()[0] = 1;
    cdp::launch_kernel(add, {1, 1}, stream, values, 1, 10);
    leave();
    CHECK(values.on_host()[0] == 11);
    (void)values.on_device(stream);
    CHECK(values.on_host()[0] == 11);
  }
  check_thread_is_as_it_was();
}

TEST_CASE_METHOD(on_second_gpu, "an executor is waited for and destroyed from any GPU") {
  {
    run_channel channel(small_workspace(), {});
    leave();
    {
      const cdp::detail::device_scope scope(channel.device());
      CHECK(current_device() == 1);
      channel.begin_run(channel.stream(), {});
      channel.end_run(channel.stream(), cudaSuccess, cdp::detail::verb::run, {});
    }
    CHECK_FALSE(channel.poll("check"));
    channel.cancel();
    channel.wait();
    CHECK(channel.poll("check"));
  }
  check_thread_is_as_it_was();
}

TEST_CASE_METHOD(with_runtime, "an executor refuses a stream of another GPU") {
  const own_stream first;
  cdp::check(cudaSetDevice(1));
  const std::string words = "was given a stream of GPU 0, but the executor is on GPU 1";
  cdp::executor_options options = small_workspace();
  run_channel channel(options, {});
  require_error(cdp::error_kind::bad_argument, words, [&] { channel.begin_run(first, {}); });
  options.stream = first;
  require_error(cdp::error_kind::bad_argument, words, [&] { run_channel(options, {}); });
}

TEST_CASE_METHOD(with_runtime, "a test reads device values once their own GPU is idle") {
  cdp::check(cudaSetDevice(1));
  const own_stream stream;
  cdp::device_buffer<unsigned> values(1);
  cdp::launch_kernel(add, {1, 1}, stream, values, 1, 10);
  cdp::check(cudaSetDevice(0));
  CHECK(cdp::testing::device_values<unsigned>(values.data(), 1)[0] == 10);
}
