// Stopping a loop that never ends.
#include <chrono>
#include <thread>

#include "../fixture.cuh"

using namespace std::chrono_literals;
using cdp::error_kind;

namespace {

// Without a limit of their own, a fault in what is tested would leave the GPU busy for ever.
constexpr unsigned most_turns = 2000000;

struct loop {
  int* line;
  unsigned* turns;
  unsigned width;
  unsigned last = most_turns;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (i == 0 && ++*turns < last) note_line{line}(ctx).then(width, *this);
  }
};

struct with_loop : gpu_required {
  device_array<int> line{1};
  device_array<unsigned> turns{1};
  unsigned width = GENERATE(1, 10000);  // Resident, and wide.
  loop endless{line.data(), turns.data(), width};
};

}  // namespace

TEST_CASE_METHOD(with_loop, "wait_for gives up on a loop and cancel stops it") {
  cdp::executor gpu(fitted());
  gpu.run(1, endless);
  CHECK_FALSE(gpu.wait_for(20ms));
  CHECK_FALSE(gpu.wait_for(-1s));
  gpu.cancel();
  line.require_all(require_fault(gpu, error_kind::cancelled, "the run was cancelled").line());
  CHECK(turns.read()[0] < most_turns);
}

TEST_CASE_METHOD(with_loop, "another thread can cancel while one waits") {
  cdp::executor gpu(fitted());
  gpu.run(1, endless);
  gpu.run(1, endless);
  std::thread canceller([&] {
    std::this_thread::sleep_for(20ms);
    gpu.cancel();
  });
  const cdp::error fault = cdp::testing::require_fault(gpu);
  canceller.join();
  CHECK(fault.kind() == error_kind::cancelled);
  CHECK_THAT(fault.what(), Catch::Matchers::ContainsSubstring("stopped after their roots: 1."));
  require_usable(gpu);
}

TEST_CASE_METHOD(with_loop, "a run may have max_waves waves and no more") {
  cdp::executor_options options;
  options.max_waves = 100;
  cdp::executor gpu(fitted(options));
  gpu.run(1, endless);
  const cdp::error fault = require_fault(gpu, error_kind::too_many_waves, "the limit of 100 waves");
  line.require_all(fault.line());
  turns.require_all(101);

  gpu.run(1, loop{line.data(), turns.data(), width, 202});
  gpu.wait();
  CHECK(gpu.statistics().waves == 100);
}

TEST_CASE_METHOD(with_gpu, "a cancel with nothing running stops nothing later") {
  gpu.cancel();
  require_usable(gpu);
  gpu.cancel();
  CHECK(gpu.wait_for(0s));
  require_usable(gpu);
}

TEST_CASE_METHOD(with_gpu, "wait_for takes any timeout and throws as wait does") {
  const device_array<count_t> value(1);
  gpu.run(1, slow_update{value.data(), 6, 100});
  CHECK(gpu.wait_for(std::chrono::hours::max()));
  value.require_all(6);
  gpu.run([] __device__(cdp::context ctx) { ctx.fail(8); });
  CHECK(error_of([&] { return gpu.wait_for(1h); }).user_code() == 8);
}

TEST_CASE_METHOD(with_gpu, "a thread with no context can run and wait, and is left with none",
                 "[real-gpu]") {
  const device_array<count_t> value(1);
  int device_after = 0;
  std::thread([&] {
    gpu.run(1, slow_update{value.data(), 6, 10});
    gpu.wait();
    device_after = cdp::detail::context_device();
  }).join();
  value.require_all(6);
  CHECK(device_after == cdp::detail::no_device);
}
