// cdp::memory with the executor and Thrust, and the examples of docs/host-memory.md.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

#include <cdp/thrust.cuh>

#include "../fixture.cuh"

namespace examples {
#include <host_memory_snippets.cuh>
}  // namespace examples

namespace {

/// The write comes many waves after the root has ended.
__global__ void append_late(cdp::context ctx, count_t* value, const unsigned* digit) {
  ctx.spawn(1, slow_update{value, *digit, 50});
}

}  // namespace

TEST_CASE_METHOD(gpu_required, "the host memory page's examples") {
  cdp::pinned_buffer<int> squares(5);
  examples::squares(squares);
  CHECK(std::vector<int>(squares.begin(), squares.end()) == std::vector<int>{0, 1, 4, 9, 16});

  CHECK(examples::eight_times(3, test_stream().get()) == 24);

  cdp::device_buffer<double> half(2);
  examples::send_second_half({1, 2, 3, 4}, half);
  CHECK(half.begin()[0] == 3);
  CHECK(half.begin()[1] == 4);
}

TEST_CASE_METHOD(gpu_required, "a managed buffer waits for a whole run and outlasts its executor") {
  cdp::managed_buffer<count_t> value(1);
  cdp::pinned_buffer<unsigned> digit(1);
  cdp::device_buffer<char> workspace(mebibyte);
  value.on_host()[0] = 1;
  digit[0] = 2;
  {
    cdp::executor_options options;
    options.workspace = workspace;
    options.workspace_bytes = workspace.size_bytes();
    cdp::executor gpu(options);
    gpu.run_kernel(append_late, {1, 1}, value, digit);
    CHECK(value.on_host()[0] == 12);
    {
      const auto held = value.on_host();
      CHECK(error_of([&] { gpu.run_kernel(append_late, {1, 1}, value, digit); }).kind() ==
            cdp::error_kind::bad_argument);
    }
    gpu.run_kernel(append_late, {1, 1}, value, digit);
  }
  CHECK(value.on_host()[0] == 122);
}

TEST_CASE_METHOD(gpu_required, "a device view works with Thrust") {
  cdp::managed_buffer<int> values(1000);
  {
    const auto device = values.on_device(nullptr);
    thrust::sequence(device.begin(), device.end());
  }
  CHECK(values.on_host()[999] == 999);
}

TEST_CASE_METHOD(with_gpu, "a transform writes through Thrust's iterators") {
  thrust::device_vector<unsigned> forwards(5000);
  thrust::device_vector<unsigned> backwards(5000);
  const auto number = [] __device__(std::size_t i) { return i; };
  gpu.transform(5000, number, forwards.begin());
  // It has a pointer's size and a pointer for its base, and is none.
  gpu.transform(5000, number, thrust::make_reverse_iterator(backwards.data() + 5000));
  gpu.wait();
  thrust::device_vector<unsigned> expected(5000);
  thrust::sequence(expected.begin(), expected.end());
  CHECK((forwards == expected));
  thrust::sequence(expected.rbegin(), expected.rend());
  CHECK((backwards == expected));
}

TEST_CASE_METHOD(with_graphs, "a device view covers the launches of a graph") {
  cdp::managed_buffer<count_t> value(1);
  const device_array<unsigned> digit(1, 7);
  value.on_host()[0] = 0;
  cdp::detail::owned<cudaGraph_t, cudaGraphDestroy> graph;
  cdp::detail::owned<cudaGraphExec_t, cudaGraphExecDestroy> ready;
  {
    const auto device = value.on_device(stream.get());
    cdp::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
    gpu.on(stream.get()).run_kernel(append_late, {1, 1}, device, digit.data());
    cdp::check(cudaStreamEndCapture(stream.get(), graph.out()));
    cdp::check(cudaGraphInstantiate(ready.out(), graph.get(), 0));
    for (int turn = 0; turn < 3; ++turn) cdp::check(cudaGraphLaunch(ready.get(), stream.get()));
  }
  CHECK(value.on_host()[0] == 777);
}
