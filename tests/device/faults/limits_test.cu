// What happens at the ends of the workspace and of a wave's counters.
#include <utility>

#include "../fixture.cuh"

using cdp::error_kind;

namespace {

constexpr int queue_line = __LINE__ + 4;
struct queue_one_each {
  unsigned* marks;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    ctx.then(1, mark<>{marks + i});
  }
};

constexpr int recursion_line = __LINE__ + 3;
struct never_returns {
  __device__ void operator()(cdp::context ctx) const {
    ctx.then([] {});
    ctx.spawn(1, [](cdp::context inner, std::size_t) { never_returns{}(inner); });
  }
};

struct doubles_for_ever {
  __device__ void operator()(cdp::context ctx, std::size_t /*item*/) const { ctx.then(2, *this); }
};

/// Launches of different sizes cannot share a queue, and are cheap to compile.
template <int Size>
struct padding {
  char bytes[16 * Size + 1];
};

template <int Size>
__global__ void padded(unsigned* count, padding<Size> /*unused*/) {
  atomicAdd(count, 1U);
}

constexpr int shape_line = __LINE__ + 3;
template <int Size>
__device__ __noinline__ void use_two_queues(cdp::context ctx, unsigned* count, int queues) {
  const cdp::shape one{1, 1};
  if (2 * Size < queues) ctx.launch(padded<Size>, one, count, padding<Size>{});
  if (2 * Size + 1 < queues) ctx.then_launch(padded<Size>, one, count, padding<Size>{});
}

template <int... Sizes>
__device__ void use_queues(cdp::context ctx, unsigned* count, int queues,
                           std::integer_sequence<int, Sizes...> /*sizes*/) {
  (use_two_queues<Sizes>(ctx, count, queues), ...);
}

__global__ void use_some_queues(cdp::context ctx, unsigned* count, int queues) {
  use_queues(ctx, count, queues, std::make_integer_sequence<int, 33>{});
}

}  // namespace

TEST_CASE_METHOD(gpu_required, "a full workspace is a fault that names a size that works") {
  const std::size_t count = sized(1000000, 200000);
  const device_array<unsigned> marks(count);
  cdp::executor small = executor_with(mebibyte);
  small.run(count, queue_one_each{marks.data()});
  const cdp::error fault = require_fault(
      small, error_kind::workspace_full,
      "the workspace of 1 MiB is full. Raise executor_options::workspace_bytes; try ");
  CHECK(fault.line() == queue_line);
  marks.require_all(0);

  cdp::executor larger = executor_with(suggested_bytes(fault));
  larger.run(count, queue_one_each{marks.data()});
  larger.wait();
  marks.require_all(1);
}

TEST_CASE_METHOD(gpu_required, "one large request names a size that works at the first try") {
  const auto take = [] __device__(cdp::context ctx) { (void)ctx.allocate<byte>(100 * mebibyte); };
  cdp::executor small = executor_with(mebibyte);
  small.run(take);
  cdp::executor larger = executor_with(suggested_bytes(
      require_fault(small, error_kind::workspace_full, "This call asks for 100 MiB")));
  larger.run(take);
  larger.wait();
}

TEST_CASE_METHOD(with_gpu, "a size of minus one is named as that") {
  const int way = GENERATE(0, 1, 2, 3, 4, 5);
  CAPTURE(way);
  const device_array<int> words(100);
  gpu.run([way, size = -1, at = words.data()] __device__(cdp::context ctx) {
    if (way == 0) ctx.stage(at, at + 50, size);
    if (way == 1) ctx.fill(at, 1, size);
    if (way == 2) ctx.stage_2d(at, 4, at + 50, 4, 4, size);
    if (way == 3) ctx.spawn(size, [](std::size_t) {});
    if (way == 4) (void)ctx.allocate<int>(size);
    if (way == 5) (void)ctx.scratch<int>(size);
  });
  const cdp::error fault =
      require_fault(gpu, way < 4 ? error_kind::limit_exceeded : error_kind::workspace_full,
                    "a negative one converts to a huge one");
  CHECK_THAT(fault.what(), !Catch::Matchers::ContainsSubstring("try "));
  words.require_all(0);
}

TEST_CASE_METHOD(with_gpu, "the peak workspace is enough to repeat the run") {
  const std::size_t count = 100000;
  const device_array<unsigned> marks(count);
  gpu.run(count, queue_one_each{marks.data()});
  gpu.wait();
  const std::size_t peak = gpu.statistics().peak_workspace_bytes;
  CHECK(peak >= count * 16);
  CHECK(peak < count * 20);
  cdp::executor exact = executor_with(peak);
  exact.run(count, queue_one_each{marks.data()});
  exact.wait();
  marks.require_all(2);
}

TEST_CASE_METHOD(gpu_required, "endless recursion ends in a full workspace") {
  cdp::executor small = executor_with(mebibyte);
  small.run(never_returns{});
  const int line =
      require_fault(small, error_kind::workspace_full, "waiting in a deep recursion").line();
  CHECK((line == recursion_line || line == recursion_line + 1));
}

TEST_CASE_METHOD(gpu_required, "a resident loop that fills the workspace stops") {
  cdp::executor small = executor_with(mebibyte / 4);
  small.run(1, doubles_for_ever{});
  require_fault(small, error_kind::workspace_full, "is full");
}

TEST_CASE_METHOD(with_gpu, "a wave has 64 queues") {
  const device_array<unsigned> count(1);
  gpu.run_kernel(use_some_queues, {1, 1}, count.data(), 64);
  gpu.wait();
  count.require_all(64);
  gpu.run_kernel(use_some_queues, {1, 1}, count.data(), 65);
  CHECK(require_fault(gpu, error_kind::limit_exceeded, "more than 64 queues").line() == shape_line);
  count.require_all(64);
}

TEST_CASE_METHOD(with_gpu, "counts that would wrap a queue's counter are a fault") {
  const auto [callers, items] = GENERATE(std::pair{std::size_t{1}, ~std::size_t{0}},
                                         std::pair{std::size_t{64}, std::size_t{1} << 40});
  const std::size_t count = items;
  const device_array<int> line(1);
  gpu.run(
      callers, [count, here = note_line{line.data()}]
      __device__(cdp::context ctx, std::size_t) { here(ctx).spawn(count, [](std::size_t) {}); });
  line.require_all(require_fault(gpu, error_kind::limit_exceeded, "2^46 or more items").line());
}

TEST_CASE_METHOD(gpu_required, "more calls than a queue has slots are a fault", "[real-gpu]") {
  cdp::executor large = executor_with(2048 * mebibyte);
  const device_array<int> line(1);
  large.run((std::size_t{1} << 26) + 1000, [here = note_line{line.data()}]
            __device__(cdp::context ctx, std::size_t) { here(ctx).then(1, [](std::size_t) {}); });
  line.require_all(
      require_fault(large, error_kind::limit_exceeded, "more than 67108863 calls").line());
}
