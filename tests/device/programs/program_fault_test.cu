// How a program ends early, and that it ends with few blocks or no children.
#include <chrono>

#include "programs.cuh"

using namespace std::chrono_literals;
using cdp::error_kind;

namespace {

/// Its programs note their line, and count the calls that have returned.
struct watched : with_children {
  device_array<int> line{1};
  device_array<unsigned> returns{1};
  note_team_line here{line.data()};

  explicit watched(const cdp::executor_options& options = {}) : with_children(options) {}

  cdp::error require_end(error_kind kind, const std::string& words, unsigned calls_returned) {
    const cdp::error fault = require_fault(gpu, kind, words);
    line.require_all(fault.line());
    returns.require_all(calls_returned);
    require_runs_programs(gpu);
    return fault;
  }
};

cdp::executor_options with_max_waves() {
  cdp::executor_options options;
  options.max_waves = 20;
  return options;
}

struct watched_to_20_waves : watched {
  watched_to_20_waves() : watched(with_max_waves()) {}
};

struct endless {
  note_team_line here;
  unsigned* returns;
  std::size_t width;
  bool forks;

  __device__ void operator()(cdp::team team) const {
    const auto idle = [](std::size_t /*i*/) {};
    // Without a limit of its own, a fault in what is tested would leave the GPU busy for ever.
    for (; *returns < 3000000; ++*returns) {
      if (forks) {
        // clang-format off
        here(team).run([=, width = width](cdp::context ctx) { ctx.spawn(width, idle); });
        // clang-format on
      } else {
        here(team).for_each(width, idle);
      }
    }
  }
};

struct by_reference {
  note_team_line here;
  unsigned* returns;
  int call;

  __device__ void operator()(cdp::team team) const {
    unsigned local = 0;
    const auto body = [&](std::size_t /*i*/) { return ++local; };
    const auto step = [&] { ++local; };
    if (call == 0) here(team).for_each(1, body);
    if (call == 1) here(team).for_each(1000, body);
    if (call == 2) here(team).sum(1000, body);
    if (call == 3) here(team).for_each_block<32>(2, body);
    if (call == 4) here(team).run(step);
    if (call == 5) {
      team.run([note = note_line{here.line}](cdp::context ctx) {
        unsigned inner = 0;
        note(ctx).spawn(2, [&](std::size_t /*i*/) { ++inner; });
      });
    }
    *returns = 1 + local;
  }
};

// NOLINTNEXTLINE(misc-no-recursion)
__device__ __noinline__ void descend(cdp::team team, note_team_line here, unsigned* depth,
                                     unsigned most) {
  if (++*depth == most) return;
  here(team).for_each(300, [=](cdp::context ctx, std::size_t i) {
    if (i % 50 == 0) ctx.then(1000, mark<>{depth + 1});
  });
  descend(team, here, depth, most);
  *depth += 1000;
}

__global__ void dawdle(count_t nanoseconds) { spin(nanoseconds); }

}  // namespace

TEST_CASE_METHOD(watched, "a body that captures a program's local is a fault in every mode") {
  const int call = GENERATE(0, 1, 2, 3, 4, 5);
  CAPTURE(strict, call);
  gpu.run_program(by_reference{here, returns.data(), call});
  require_end(error_kind::bad_pointer, "one of the program's locals", 0);
}

TEST_CASE_METHOD(watched, "a fault in a call's work ends the program in that call") {
  const std::size_t width = GENERATE(1, 700, sized(3000000, 3000));
  const bool ends_thread = GENERATE(false, true);
  CAPTURE(strict, width, ends_thread);
  gpu.run_program([=, note = note_line{line.data()}, returns = returns.data()]
                  __device__(cdp::team team) {
                    for (; *returns < 10; ++*returns) {
                      team.for_each(width, [=](cdp::context ctx, std::size_t i) {
                        if (*returns != 2 || i != (width - 1) / 256 * 256) return;
                        if (ends_thread) (void)note(ctx).input<int>();
                        note(ctx).fail(4);
                      });
                    }
                  });
  const cdp::error fault = ends_thread ? require_end(error_kind::wrong_input, "no input", 2)
                                       : require_end(error_kind::user_failure, "code 4", 2);
  CHECK(fault.wave() == 3);
}

TEST_CASE_METHOD(watched, "a fault of the program's own ends it at its next call") {
  const int next = GENERATE(0, 1, 2, 3);
  gpu.run_program([=, here = here, returns = returns.data()] __device__(cdp::team team) {
    here(team).fail(6);
    *returns = 1;
    if (next == 0) team.for_each(1, mark<>{returns});
    if (next == 1) team.fill(returns, 9, 1);
    if (next == 2) team.for_each(0, mark<>{returns});
    if (next != 3) *returns = 2;
  });
  CHECK(require_end(error_kind::user_failure, "code 6", 1).user_code() == 6);
}

TEST_CASE_METHOD(watched, "a team's bad arguments name their calls") {
  const int call = GENERATE(0, 1, 2, 3, 4, 5, 6);
  gpu.run_program([=, here = here, returns = returns.data()] __device__(cdp::team team) {
    team.for_each(1, mark<>{returns});
    const std::size_t negative = ~std::size_t{0};
    if (call == 0) here(team).for_each(negative, mark<>{returns});
    if (call == 1) here(team).stage(returns, static_cast<unsigned*>(nullptr), 4);
    if (call == 2) here(team).launch(dawdle, {1, 2000}, 0);
    if (call == 3) (void)here(team).input<int>();
    if (call == 4 && here(team).allocate<char>(1U << 30) != nullptr) *returns = 7;
    if (call == 5 && here(team).scratch<char>(1U << 30).size() != 0) *returns = 7;
    if (call == 6) here(team).for_each_block<32>(1, mark<>{returns}, 100000);
    team.for_each(1, mark<>{returns});
  });
  const std::pair<error_kind, const char*> expected[] = {
      {error_kind::limit_exceeded, "for_each at"}, {error_kind::bad_pointer, "stage at"},
      {error_kind::bad_shape, "launch at"},        {error_kind::wrong_input, "input at"},
      {error_kind::workspace_full, "allocate at"}, {error_kind::workspace_full, "scratch at"},
      {error_kind::bad_shape, "for_each_block at"}};
  require_end(expected[call].first, expected[call].second, 1);
}

TEST_CASE_METHOD(watched, "wait_for gives up on a program and cancel ends it") {
  const std::size_t width = GENERATE(0, 1, 700);
  const bool forks = GENERATE(false, true);
  CAPTURE(strict, width, forks);
  gpu.run_program(endless{here, returns.data(), width, forks});
  CHECK_FALSE(gpu.wait_for(10ms));
  gpu.cancel();
  line.require_all(require_fault(gpu, error_kind::cancelled, "the run was cancelled").line());
  require_runs_programs(gpu);
}

TEST_CASE_METHOD(watched_to_20_waves, "a program may have max_waves waves and no more") {
  gpu.run_program(endless{here, returns.data(), 700, GENERATE(false, true)});
  require_end(error_kind::too_many_waves, "the limit of 20 waves", 20);
}

TEST_CASE_METHOD(watched, "a program behind a fault ends at its first call") {
  const device_array<int> other_line(1);
  const device_array<unsigned> done(1, ~0U);
  // Loading a kernel waits for those that are running.
  gpu.run_program(endless{here, done.data(), 700, false});
  gpu.wait();
  gpu.run([note = note_line{line.data()}] __device__(cdp::context ctx) {
    spin(is_simulated ? 0 : 50000000);
    note(ctx).fail(1);
  });
  gpu.run_program(endless{{other_line.data()}, returns.data(), 700, false});
  require_end(error_kind::user_failure, "stopped after their roots: 1.", 0);
}

TEST_CASE_METHOD(gpu_required, "a child that misses the deadline is a fault that says so") {
  start_children(false);
  cdp::executor_options options;
  options.child_deadline = 1ms;
  cdp::executor gpu(fitted(options));
  const device_array<int> line(1);
  const device_array<unsigned> returns(1);
  gpu.run_program([here = note_team_line{line.data()}, returns = returns.data()]
                  __device__(cdp::team team) {
                    here(team).launch(dawdle, {1, 1}, is_simulated ? 0 : 200000000);
                    *returns = 1;
                  });
  line.require_all(
      require_fault(gpu, error_kind::deadline_missed, "had not ended after 1 ms").line());
  returns.require_all(0);

  options.child_deadline = 0ms;
  CHECK_THAT(error_of([&] { const cdp::executor refused(options); }),
             cdp::testing::is_fault(error_kind::bad_argument).saying("child_deadline"));
}

TEST_CASE_METHOD(with_gpu, "a program whose workers have left gets others") {
  start_children(GENERATE(true, false));
  const std::size_t count = sized(60000, 1500);
  const device_array<count_t> values(count);
  const device_array<count_t> total(1);
  const sum_of_turns turns{values.data(), total.data(), count, 6};
  gpu.run_program([=] __device__(cdp::team team) {
    for (int pause = 0; pause < 3; ++pause) {
      turns(team);
      spin(pause == 1 ? 11000000 : 400000);
    }
  });
  gpu.wait();
  total.require_all(3 * turns.expected());
}

#if !defined(CDP_SIMULATED)
namespace {

__device__ __noinline__ void use_large_frame(cdp::team team, unsigned* marks) {
  volatile unsigned locals[700];
  for (unsigned i = 0; i < 700; ++i) locals[i] = i;
  team.for_each(300, mark<>{marks});
  marks[0] = locals[marks[1] + 600];
}

}  // namespace

TEST_CASE_METHOD(in_both_modes, "CDP_CHECK reports from a program and from its bodies") {
  gpu.run_program([] __device__(cdp::team team) {
    const std::size_t passed = team.sum(1000, [](std::size_t i) { return CDP_CHECK(i < 990); });
    CDP_CHECK(passed != 990);
  });
  gpu.wait();
  const std::vector<cdp::testing::failed_check> failures = checks.take();
  REQUIRE(failures.size() == 2);
  CHECK(failures[0].count + failures[1].count == 11);
}

TEST_CASE_METHOD(gpu_required, "a large frame with no recursion is no fault") {
  cdp::testing::in_own_process([] {  // CUDA keeps the larger stacks.
    cdp::executor gpu;
    const device_array<unsigned> marks(300);
    gpu.run_program([at = marks.data()] __device__(cdp::team team) { use_large_frame(team, at); });
    gpu.wait();
    CHECK(marks.read()[0] == 601);
  });
}

TEST_CASE_METHOD(gpu_required, "a recursion that would overflow the stack is a fault") {
  cdp::executor gpu;
  std::size_t before = 0;
  cdp::check(cudaDeviceGetLimit(&before, cudaLimitStackSize));
  const device_array<int> line(1);
  const auto start = [&](unsigned* depth, unsigned most) {
    gpu.run_program([=, here = note_team_line{line.data()}]
                    __device__(cdp::team team) { descend(team, here, depth, most); });
  };
  const device_array<unsigned> first(1001);
  start(first.data(), 5000);
  line.require_all(require_fault(gpu, error_kind::limit_exceeded, "cudaLimitStackSize").line());
  const unsigned reached = first.read()[0];
  CHECK(reached >= 6);

  cdp::check(cudaDeviceSetLimit(cudaLimitStackSize, 2 * before));
  const device_array<unsigned> second(1001);
  start(second.data(), 2 * reached);
  gpu.wait();
  cdp::check(cudaDeviceSetLimit(cudaLimitStackSize, before));
  CHECK(second.read()[0] == 2 * reached + 1000 * (2 * reached - 1));
}
#endif
