// The mistakes that strict mode is there to find.
#include "../fixture.cuh"

using cdp::error_kind;
using cdp::testing::strict_gpu;

namespace {

struct reads_member {
  int* line;
  __device__ void operator()(cdp::context ctx) const {
    note_line{line}(ctx).then([this] { *line = 0; });
  }
};

__global__ void capture(cdp::context ctx, int* line, int way) {
  __shared__ int in_shared;
  int on_stack = way;
  const note_line here{line};
  if (way == 0) here(ctx).spawn(1, [&](std::size_t) { ++on_stack; });
  if (way == 1) reads_member{line}(ctx);
  if (way == 2) here(ctx).spawn_blocks<32>(1, [&](std::size_t) { ++on_stack; });
  if (way == 3) here(ctx).then([at = &in_shared] { ++*at; });
  const auto step = [&] { ++on_stack; };
  if (way == 4) here(ctx).sequence([] {}, step);
  const auto map = [&](std::size_t) { return on_stack; };
  if (way == 5) here(ctx).reduce(1, map, [](int a, int) { return a; }, 0, line);
}

__global__ void overlap(cdp::context ctx, int* line, byte* bytes, int way) {
  ctx.stage(bytes + 100, bytes + 1000, 100);
  const note_line here{line};
  if (way == 0) here(ctx).stage(bytes + 2000, bytes + 199, 10);
  if (way == 1) here(ctx).stage_2d(bytes + 2000, 10, bytes + 41, 50, 10, 2);
  if (way == 2) ctx.fill(bytes + 199, 1, 5);
}

struct mark_pair {
  unsigned* marks;
  unsigned value;
  unsigned index;
  __device__ void operator()(std::size_t /*item*/) const { marks[index] = value; }
};

__global__ void take_turn(unsigned* log, unsigned number) { log[1 + atomicAdd(log, 1U)] = number; }

std::vector<unsigned> order_of_forks(std::uint64_t seed) {
  cdp::executor_options options = cdp::testing::strict_options();
  options.seed = seed;
  cdp::executor gpu(fitted(options));
  const device_array<unsigned> log(201);
  gpu.run([out = log.data()] __device__(cdp::context ctx) {
    for (unsigned number = 0; number < 200; ++number) ctx.launch(take_turn, {1, 1}, out, number);
  });
  gpu.wait();
  const std::vector<unsigned> all = log.read();
  return {all.begin() + 1, all.end()};
}

}  // namespace

TEST_CASE_METHOD(strict_gpu, "strict mode finds a body that holds a dead address") {
  const int way = GENERATE(0, 1, 2, 3, 4, 5);
  const device_array<int> line(1);
  gpu.run_kernel(capture, {1, 1}, line.data(), way);
  const cdp::error fault =
      require_fault(gpu, error_kind::bad_pointer,
                    way == 3 ? "an address in shared memory" : "on a thread's stack");
  line.require_all(fault.line());
}

TEST_CASE_METHOD(strict_gpu, "strict mode finds copies of one wave that meet") {
  const int way = GENERATE(0, 1, 2);
  const device_array<int> line(1);
  const std::vector<byte> given = random_bytes(3000);
  const device_array<byte> bytes(given);
  gpu.run_kernel(overlap, {1, 1}, line.data(), bytes.data(), way);
  const cdp::error fault = require_fault(gpu, error_kind::bad_pointer,
                                         std::string(way == 2 ? "the destination" : "the source") +
                                             " overlaps what the call at line ");
  if (way != 2) line.require_all(fault.line());
  bytes.require_equals(given);
}

TEST_CASE_METHOD(strict_gpu, "strict mode finds one overlap among many copies that only touch") {
  const std::size_t copies = sized(50000, 500);
  const device_array<byte> from(8, 1);
  const device_array<byte> to(copies * 7);
  for (const std::size_t culprit : {copies, copies / 3}) {
    gpu.run(copies,
            [=, in = from.data(), out = to.data()] __device__(cdp::context ctx, std::size_t i) {
              ctx.stage(out + i * 7, in, i == culprit ? 8 : 7);
            });
    if (culprit == copies) gpu.wait();
  }
  require_fault(gpu, error_kind::bad_pointer, "Move one of them to a continuation");
  to.require_all(1);
}

TEST_CASE_METHOD(strict_gpu, "strict mode runs nothing in the calling warp") {
  const device_array<unsigned> words({7, 0, 0, 0, 0, 0});
  gpu.run([at = words.data()] __device__(cdp::context ctx) {
    ctx.spawn(1, mark<>{at + 1});
    ctx.stage(at + 2, at, sizeof *at);
    ctx.fill(at + 3, 3, 1);
    ctx.reduce(
        2, [](std::size_t) { return 2U; }, [](unsigned a, unsigned b) { return a + b; }, 0, at + 4);
    at[5] = at[1] + at[2] + at[3] + at[4];
  });
  gpu.wait();
  words.require_equals({7, 1, 7, 3, 4, 0});
}

TEST_CASE_METHOD(strict_gpu, "strict mode poisons scratch once it is released") {
  const device_array<unsigned> seen(2);
  gpu.run([out = seen.data()] __device__(cdp::context ctx) {
    auto* word = ctx.scratch<unsigned>(1);
    *word = 5;
    ctx.then([=](cdp::context inner) {
      out[0] = *word;
      inner.then([=] { out[1] = *word; });
    });
  });
  gpu.wait();
  seen.require_equals({5, 0xcdcdcdcd});
}

TEST_CASE_METHOD(gpu_required, "strict mode shuffles forks as its seed says") {
  const std::vector<unsigned> order = order_of_forks(1);
  CHECK(order_of_forks(1) == order);
  std::vector<unsigned> other = order_of_forks(2);
  CHECK(other != order);
  CHECK_FALSE(std::is_sorted(order.begin(), order.end()));
  std::sort(other.begin(), other.end());
  for (unsigned number = 0; number < other.size(); ++number) REQUIRE(other[number] == number);
}

TEST_CASE_METHOD(gpu_required, "some seed of strict mode shows that stage then launch is a race") {
  std::vector<unsigned> outcomes;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    cdp::executor_options options = cdp::testing::strict_options();
    options.seed = seed;
    cdp::executor gpu(fitted(options));
    const device_array<unsigned> log({0, 0, 0, 1});
    gpu.run([at = log.data()] __device__(cdp::context ctx) {
      ctx.stage(at, at + 3, sizeof *at);
      ctx.launch(take_turn, {1, 1}, at, 9);
    });
    gpu.wait();
    outcomes.push_back(log.read()[1]);
  }
  CHECK(std::count(outcomes.begin(), outcomes.end(), 9) > 0);
  CHECK(std::count(outcomes.begin(), outcomes.end(), 0) > 0);
}

TEST_CASE_METHOD(strict_gpu, "strict mode does not take a pair of indices for an address") {
  constexpr unsigned count = 70000;  // Past the upper half of any address.
  const device_array<unsigned> marks(count);
  gpu.run(count, [all = marks.data()] __device__(cdp::context ctx, std::size_t i) {
    ctx.spawn(1, mark_pair{all, 2000, static_cast<unsigned>(i)});
  });
  gpu.wait();
  marks.require_all(2000);
}

TEST_CASE_METHOD(strict_gpu, "strict mode gives no block its blockIdx as its item") {
  const std::size_t count = GENERATE(1, 2, 3, 100, 1001);
  const device_array<unsigned> marks(count);
  const auto body = [all = marks.data()] __device__(std::size_t i) {
    if (threadIdx.x == 0) all[i] += i == blockIdx.x ? 100 : 1;
  };
  gpu.run_blocks<32>(count, body);
  gpu.run([=] __device__(cdp::context ctx) {
    ctx.spawn_blocks<32>(count, body);
    ctx.then_blocks<32>(count, body);
  });
  gpu.wait();
  marks.require_all(3);
}

TEST_CASE_METHOD(strict_gpu, "strict mode poisons allocations when the next run starts") {
  constexpr std::size_t words = 300000;
  const device_array<unsigned*> kept(1);
  const device_array<unsigned> seen(words);
  gpu.run([at = kept.data()] __device__(cdp::context ctx) {
    *at = ctx.allocate<unsigned>(words);
    ctx.fill(*at, 5, words);
  });
  gpu.run(words,
          [at = kept.data(), out = seen.data()] __device__(std::size_t i) { out[i] = (*at)[i]; });
  gpu.wait();
  seen.require_all(0xcdcdcdcd);
}

TEST_CASE_METHOD(strict_gpu, "strict mode holds copies of very many rows against the others") {
  const std::size_t rows = sized(3000000, 3000);
  const int way = GENERATE(0, 1, 2);
  const device_array<byte> image(rows * 4);
  gpu.run([=, at = image.data()] __device__(cdp::context ctx) {
    ctx.fill_2d(at, 4, 1, 1, rows);
    ctx.fill_2d(at + 1, 4, 2, way == 1 ? 2 : 1, rows);
    ctx.fill_2d(at + 2, 4, 3, 1, rows);
    ctx.fill(at + rows * 4 - (way == 2 ? 2 : 1), 4, 1);
  });
  if (way == 0) {
    gpu.wait();
    const std::vector<byte> bytes = image.read();
    CHECK(std::vector<byte>(bytes.end() - 8, bytes.end()) ==
          std::vector<byte>{1, 2, 3, 0, 1, 2, 3, 4});
  } else {
    require_fault(gpu, error_kind::bad_pointer, "overlaps what the call at line ");
  }
}
