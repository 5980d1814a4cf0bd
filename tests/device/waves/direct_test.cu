// Calls that stay in the crew's leader, and each way in which they spill over.
#include "../fixture.cuh"

namespace {

struct event_log {
  unsigned* events;  // The first is their number.
  __device__ void add(unsigned event) const { events[++events[0]] = event; }
};

struct note {
  event_log log;
  unsigned event;
  __device__ void operator()() const { log.add(event); }
};

/// Goes down twice from level `turn_at`, so that the stack of calls
/// moves to pages and back more than once.
struct nest {
  event_log log;
  unsigned levels;
  unsigned turn_at;

  __device__ void operator()(cdp::context ctx, std::size_t /*item*/) const {
    if (levels == 0) return;
    ctx.spawn(1, nest{log, levels - 1, turn_at});
    if (levels == turn_at) {
      ctx.then(1, nest{log, levels - 1, 0});
    } else {
      ctx.then(note{log, levels});
    }
  }
};

struct many_calls {
  unsigned* marks;
  unsigned calls;
  __device__ void operator()(cdp::context ctx) const {
    for (unsigned call = 0; call < calls; ++call) {
      ctx.spawn(40, queued_mark<>{marks + std::size_t{call} * 40});
      ctx.then(40, mark<>{marks + std::size_t{call} * 40});
    }
  }
};

struct many_sums {
  count_t* sums;
  unsigned calls;
  unsigned items;
  __device__ void operator()(cdp::context ctx) const {
    for (unsigned call = 0; call < calls; ++call) {
      ctx.reduce(
          items + call, [](std::size_t i) { return count_t{i}; },
          [](count_t a, count_t b) { return a + b; }, count_t{call}, sums + call);
    }
  }
};

/// Its continuation must find what its fork wrote to scratch.
struct step_with_scratch {
  event_log log;
  unsigned event;
  __device__ void operator()(cdp::context ctx) const {
    auto* held = ctx.scratch<unsigned>(1);
    if (held == nullptr) return;
    ctx.spawn(1, [held, event = event](cdp::context, std::size_t) { *held = event; });
    ctx.then([held, log = log] { log.add(*held); });
  }
};

struct rounds_of_steps {
  event_log log;
  unsigned* marks;  // For a fork beside the sequence, or null.
  unsigned rounds;
  __device__ void operator()(cdp::context ctx) const {
    if (rounds == 0) return;
    ctx.sequence(note{log, 1}, step_with_scratch{log, 2}, note{log, 3});
    if (marks != nullptr) ctx.spawn(1, queued_mark<>{marks});
    ctx.then(rounds_of_steps{log, marks, rounds - 1});
  }
};

/// Each step's loop reads what distant items of the last one wrote.
struct rounds_of_loops {
  static constexpr unsigned width = 700;
  unsigned* cells;  // Two rows.
  unsigned rounds;

  struct reverse {
    const unsigned* from;
    unsigned* to;
    __device__ void operator()(std::size_t i) const { to[i] = from[width - 1 - i] + 1; }
    __device__ void operator()(cdp::context ctx) const { ctx.spawn(width, *this); }
  };

  __device__ void operator()(cdp::context ctx) const {
    if (rounds == 0) return;
    ctx.sequence(reverse{cells, cells + width}, reverse{cells + width, cells});
    ctx.then(rounds_of_loops{cells, rounds - 1});
  }
};

/// Each call makes one of the next type, as a search with several kinds of level does.
template <int Type, int Types>
struct relay {
  unsigned* sums;
  unsigned levels;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    atomicAdd(sums, Type + 1U);
    if (i == 0 && levels > 1) ctx.then(3, relay<(Type + 1) % Types, Types>{sums, levels - 1});
  }
};

template <int Types>
void check_relay(cdp::executor& gpu) {
  constexpr unsigned calls = 100;
  constexpr unsigned laps = 5;
  const device_array<unsigned> sums(calls);
  gpu.run(calls, [at = sums.data()] __device__(cdp::context ctx, std::size_t call) {
    ctx.then(3, relay<0, Types>{at + call, laps * Types});
  });
  gpu.wait();
  sums.require_all(3 * laps * Types * (Types + 1) / 2);
  CHECK(gpu.statistics().waves == count_t{laps} * Types);
  CHECK(gpu.statistics().launches == 0);
}

}  // namespace

TEST_CASE_METHOD(with_gpu, "nested joins unwind in order, in little memory for each level") {
  const auto levels = static_cast<unsigned>(sized(20000, 400, 400));
  const unsigned turn_at = levels / 2;
  std::vector<unsigned> expected{0};
  for (int visit = 0; visit < 2; ++visit) {
    for (unsigned level = 1; level < turn_at; ++level) expected.push_back(level);
  }
  for (unsigned level = turn_at + 1; level <= levels; ++level) expected.push_back(level);
  expected[0] = expected.size() - 1;

  const device_array<unsigned> events(expected.size());
  gpu.run(1, nest{{events.data()}, levels, turn_at});
  gpu.wait();
  events.require_equals(expected);
  CHECK(gpu.statistics().peak_workspace_bytes < mebibyte / 4 + std::size_t{256} * levels);
}

TEST_CASE_METHOD(gpu_required, "nested joins that outgrow the workspace are a fault") {
  cdp::executor gpu = executor_with(mebibyte / 4);
  const device_array<unsigned> events(100001);
  gpu.run(1, nest{{events.data()}, 100000, 0});
  require_fault(gpu, cdp::error_kind::workspace_full, "workspace");
}

TEST_CASE_METHOD(with_gpu, "calls that the leader has no room for are queued") {
  const unsigned calls = GENERATE(1, 10, 11, 50);
  const device_array<unsigned> marks(std::size_t{calls} * 40);
  gpu.run(later<many_calls>{{marks.data(), calls}});
  gpu.wait();
  marks.require_all(2);
  CHECK(gpu.statistics().waves == 3);
  CHECK(gpu.statistics().items == 1 + count_t{calls} * 80);
}

TEST_CASE_METHOD(with_gpu, "a root step's calls run once, whichever root comes next") {
  const unsigned calls = GENERATE(1, 10, 11, 50);
  const device_array<unsigned> marks(std::size_t{calls} * 40);
  gpu.run(many_calls{marks.data(), calls});
  gpu.run(1, [at = marks.data(), calls]
          __device__(cdp::context ctx, std::size_t /*item*/) { many_calls{at, calls}(ctx); });
  gpu.run(many_calls{marks.data(), calls});
  gpu.wait();
  marks.require_all(6);
  CHECK(gpu.statistics().waves == 2);
  CHECK(gpu.statistics().items == count_t{calls} * 80);
}

TEST_CASE_METHOD(with_gpu, "a root step's calls do not run after a fault, its own or an earlier") {
  const device_array<unsigned> marks(40);
  const many_calls calls{marks.data(), 1};
  const bool has_second_run = GENERATE(false, true);
  gpu.run([calls] __device__(cdp::context ctx) {
    calls(ctx);
    ctx.fail(7);
  });
  CHECK(error_of([&] {
          if (has_second_run) gpu.run(calls);
          gpu.wait();
        }).user_code() == 7);
  marks.require_all(0);

  gpu.run(calls);
  gpu.wait();
  marks.require_all(2);
}

TEST_CASE_METHOD(with_gpu, "a run of direct calls alone counts its memory, and gives it back") {
  const device_array<unsigned*> given(2);
  for (int run = 0; run < 2; ++run) {
    gpu.run([to = given.data() + run] __device__(cdp::context ctx) {
      ctx.then([to](cdp::context next) { *to = next.allocate<unsigned>(mebibyte); });
    });
    gpu.wait();
    CHECK(gpu.statistics().waves == 1);
    CHECK(gpu.statistics().peak_workspace_bytes / mebibyte == 4);
  }
  CHECK(given.read()[0] != nullptr);
  CHECK(given.read()[0] == given.read()[1]);
}

TEST_CASE_METHOD(with_gpu, "reductions of one wave do not share their tiles' results") {
  const unsigned calls = GENERATE(1, 3, 9);
  const auto items = static_cast<unsigned>(GENERATE(100, sized(70000, 5000)));
  std::vector<count_t> expected(calls);
  for (count_t call = 0; call < calls; ++call) {
    expected[call] = call + (items + call) * (items + call - 1) / 2;
  }
  const device_array<count_t> sums(calls);
  gpu.run(later<many_sums>{{sums.data(), calls, items}});
  gpu.wait();
  sums.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu, "a sequence keeps its order alone and beside another fork") {
  const bool is_alone = GENERATE(true, false);
  constexpr unsigned rounds = 20;
  std::vector<unsigned> expected{3 * rounds};
  for (unsigned round = 0; round < rounds; ++round) expected.insert(expected.end(), {1, 2, 3});
  const device_array<unsigned> events(expected.size());
  const device_array<unsigned> marks(1);
  gpu.run(rounds_of_steps{{events.data()}, is_alone ? nullptr : marks.data(), rounds});
  gpu.wait();
  events.require_equals(expected);
  marks.require_all(is_alone ? 0 : rounds);
}

TEST_CASE_METHOD(with_gpu, "a step sees all that the workers wrote in the last") {
  ration_blocks(6, 1);
  const auto rounds = static_cast<unsigned>(sized(5000, 10));
  const device_array<unsigned> cells(std::size_t{2} * rounds_of_loops::width);
  gpu.run(rounds_of_loops{cells.data(), rounds});
  gpu.wait();
  std::vector<unsigned> expected(rounds_of_loops::width, 2 * rounds);
  expected.resize(2 * expected.size(), 2 * rounds - 1);
  cells.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu, "waves of many calls change type with no launch") {
  check_relay<2>(gpu);
  check_relay<5>(gpu);  // More than turns keep queues for.
}
