// Streams, the order of runs, and how errors reach the host.
#include <thread>

#include "../fixture.cuh"

using Catch::Matchers::ContainsSubstring;
using cdp::error_kind;

namespace {

struct fails {
  __device__ void operator()(cdp::context ctx) const { ctx.fail(3); }
};

__global__ void mark_one(unsigned* mark) { atomicAdd(mark, 1U); }

struct launch_mark {
  unsigned* marks;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    ctx.launch(mark_one, {1, 1}, marks + i);
  }
};

__global__ void root_kernel(cdp::context ctx, unsigned* marks) { ctx.then(1, mark<>{marks}); }
__global__ void __launch_bounds__(32) small_root(cdp::context /*ctx*/) {}

}  // namespace

TEST_CASE_METHOD(with_gpu, "later work in the stream sees the whole run") {
  const device_array<count_t> value(1);
  const device_array<count_t> copy(1);
  const test_stream stream;
  gpu.on(stream.get()).run(1, slow_update{value.data(), 7, 50});
  cdp::check(cudaMemcpyAsync(copy.data(), value.data(), sizeof(count_t), cudaMemcpyDeviceToDevice,
                             stream.get()));
  cdp::check(cudaStreamSynchronize(stream.get()));
  copy.require_all(7);
  CHECK(gpu.check());
}

TEST_CASE_METHOD(with_gpu, "runs on different streams never overlap") {
  const device_array<count_t> value(1);
  {
    const test_stream first;
    const test_stream second;
    gpu.on(first.get()).run(1, slow_update{value.data(), 1, 60});
    gpu.on(second.get()).run(1, slow_update{value.data(), 2, 30});
  }
  gpu.run(1, slow_update{value.data(), 3, 0});
  gpu.wait();
  value.require_all(123);
}

TEST_CASE_METHOD(gpu_required, "an executor takes the caller's stream and can be moved") {
  const test_stream stream;
  cdp::executor_options options;
  options.stream = stream.get();
  cdp::executor first(options);
  const device_array<count_t> value(1);
  first.run(1, slow_update{value.data(), 4, 10});
  cdp::executor second = std::move(first);
  CHECK(second.stream() == stream.get());
  second.wait();
  value.require_all(4);
}

TEST_CASE_METHOD(gpu_required, "executors on several threads do not meet") {
  constexpr std::size_t executors = 8;
  const device_array<count_t> values(executors);
  const std::size_t launches = sized(5000, 200);
  const device_array<unsigned> marks(launches);
  std::vector<std::thread> threads;
  threads.reserve(executors);
  for (unsigned i = 0; i < executors; ++i) {
    threads.emplace_back([&, i] {
      cdp::executor own = executor_with(1 << 20);
      for (int run = 0; run < 3; ++run) own.run(1, slow_update{values.data() + i, i, 20});
      own.run(launches, launch_mark{marks.data()});
      own.wait();
    });
  }
  for (std::thread& thread : threads) thread.join();
  values.require_equals({0, 111, 222, 333, 444, 555, 666, 777});
  marks.require_all(executors);
}

TEST_CASE_METHOD(with_gpu, "check throws a fault once") {
  gpu.run(fails{});
  CHECK(error_of([&] {
          while (!gpu.check()) std::this_thread::yield();
        }).user_code() == 3);
  gpu.wait();
  require_usable(gpu);
}

TEST_CASE_METHOD(with_gpu, "the next run throws a fault that nobody has seen") {
  const device_array<unsigned> marks(1);
  gpu.run(fails{});
  cdp::check(cudaStreamSynchronize(gpu.stream()));
  CHECK(error_of([&] { gpu.run(1, mark<>{marks.data()}); }).user_code() == 3);
  marks.require_all(0);
  require_usable(gpu);
}

// CTest checks this one's standard error.
TEST_CASE_METHOD(gpu_required, "a fault that nobody waited for is printed", "[.unseen]") {
  cdp::executor gpu;
  gpu.run(fails{});
  CHECK(cudaStreamSynchronize(gpu.stream()) == cudaSuccess);
}

TEST_CASE_METHOD(with_gpu, "runs queued behind a fault are stopped and counted") {
  const device_array<unsigned> marks(1);
  gpu.run_kernel(root_kernel, {1, 1}, marks.data());
  gpu.run(fails{});
  // The fault may arrive before either later run is queued; that run then throws it instead.
  unsigned queued = 0;
  const cdp::error fault = error_of([&] {
    for (; queued < 2; ++queued) gpu.run_kernel(root_kernel, {1, 1}, marks.data());
    gpu.wait();
  });
  gpu.wait();
  CHECK(fault.user_code() == 3);
  CHECK_THAT(fault.what(), Catch::Matchers::EndsWith(
                               queued == 0 ? "code 3." : "roots: " + std::to_string(queued) + "."));
  marks.require_all(1);
  require_usable(gpu);
}

TEST_CASE_METHOD(with_gpu, "a root that cannot run throws at once") {
  const device_array<unsigned> marks(1);
  const cdp::error too_large =
      error_of([&] { gpu.run_kernel(root_kernel, {1, 4096}, marks.data()); });
  CHECK(too_large.line() == __LINE__ - 1);
  CHECK(too_large.kind() == error_kind::bad_shape);
  CHECK(error_of([&] { gpu.run(~std::size_t{0}, mark<>{marks.data()}); }).kind() ==
        error_kind::limit_exceeded);
  gpu.run_kernel(root_kernel, cdp::cover(0, 32), marks.data());
  gpu.wait();
  marks.require_all(0);
}

TEST_CASE_METHOD(with_gpu, "a launch that CUDA refuses leaves no error behind",
                 "[api-error][real-gpu]") {
  const cdp::error refused = error_of([&] { gpu.with_input(1).run_kernel(small_root, {1, 64}); });
  CHECK(refused.kind() == error_kind::cuda);
  CHECK(refused.status() != cudaSuccess);
  CHECK(cudaGetLastError() == cudaSuccess);
  require_usable(gpu);
}

TEST_CASE_METHOD(gpu_required, "a workspace larger than the GPU is refused", "[api-error]") {
  if (free_device_bytes() >= std::size_t{256} << 30) SKIP("This GPU holds the largest workspace.");
  const cdp::error refused = error_of([] { executor_with(std::size_t{256} << 30); });
  CHECK(refused.status() == cudaErrorMemoryAllocation);
  CHECK_THAT(refused.what(), ContainsSubstring("lower executor_options::workspace_bytes"));
}

TEST_CASE("a workspace below the minimum is refused without a GPU") {
  CHECK_THAT(error_of([] { executor_with(1000); }).what(),
             ContainsSubstring("between 256 KiB and 256 GiB"));
}

TEST_CASE_METHOD(gpu_required, "an executor keeps within the caller's workspace") {
  const std::size_t offset = GENERATE(256, 3);
  const device_array<byte> memory(mebibyte + 512, 0xa5);
  cdp::executor_options options;
  options.workspace = memory.data() + offset;
  options.workspace_bytes = mebibyte;
  {
    cdp::executor gpu(options);
    require_usable(gpu);
    gpu.run(2000, [] __device__(cdp::context ctx, std::size_t i) {
      byte* taken = i % 2 == 0 ? ctx.allocate<byte>(1000) : ctx.scratch<byte>(1000);
      if (taken != nullptr) memset(taken, 1, 1000);
    });
    require_fault(gpu, error_kind::workspace_full, "the workspace of 1 MiB is full");
  }
  std::vector<byte> around = memory.read();
  const auto first = around.begin() + static_cast<std::ptrdiff_t>(offset);
  CHECK(std::count(first, first + mebibyte, 1) > 500000);
  around.erase(first, first + mebibyte);
  CHECK(around == std::vector<byte>(512, 0xa5));
}

TEST_CASE_METHOD(gpu_required, "a workspace in host memory is refused") {
  std::vector<byte> memory(mebibyte);
  cdp::executor_options options;
  options.workspace = memory.data();
  options.workspace_bytes = memory.size();
  const cdp::error refused = error_of([&] { cdp::executor{options}; });
  CHECK(refused.kind() == error_kind::bad_argument);
  CHECK_THAT(refused.what(), ContainsSubstring("is not memory of GPU 0"));
}
