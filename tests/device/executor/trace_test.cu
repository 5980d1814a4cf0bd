// What real runs leave in a trace. tests/host/trace_test.cpp has its two forms of output.
#include <cdp/trace.cuh>

#include "../fixture.cuh"
#include "nvtx_listener.hpp"

namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using cdp::trace_engine;

cdp::executor_options tracing(std::size_t events = 1 << 16) {
  cdp::executor_options options;
  options.trace = true;
  options.trace_events = events;
  return options;
}

struct traced : with_gpu {
  traced() : with_gpu(tracing()) {}
};

struct traced_in_both_modes : in_both_modes {
  traced_in_both_modes() : in_both_modes(tracing()) {}
};

void require_waves_in_order(const cdp::trace& trace) {
  count_t earliest = 0;
  for (const cdp::trace_wave& wave : trace.waves) {
    REQUIRE(wave.start_ns >= earliest);
    REQUIRE(wave.end_ns >= wave.start_ns);
    REQUIRE(wave.end_ns < 600'000'000'000);
    earliest = wave.end_ns;
  }
}

/// The trace of one run, which must agree with its statistics.
cdp::trace whole_trace(cdp::executor& gpu) {
  gpu.wait();
  const cdp::run_statistics counted = gpu.statistics();
  cdp::trace trace = cdp::take_trace(gpu);
  const cdp::trace_totals totals = totals_of(trace);
  CHECK(trace.dropped == 0);
  CHECK(totals.runs == 1);
  CHECK(totals.waves == counted.waves);
  CHECK(totals.resident_waves == counted.resident_waves);
  CHECK(totals.launches == counted.launches);
  CHECK(totals.items == counted.items);
  CHECK(totals.runtime_copies == counted.runtime_copies);
  CHECK(totals.kernel_copies == counted.kernel_copies);
  require_waves_in_order(trace);
  return trace;
}

cdp::trace_child child_of(const cdp::trace& trace, const std::string& verb) {
  for (const cdp::trace_wave& wave : trace.waves) {
    for (const cdp::trace_child& child : wave.children) {
      if (trace.sites.at(child.site).verb == verb) return child;
    }
  }
  FAIL("The trace has no " << verb);
  std::abort();
}

__global__ void mark_blocks(unsigned* marks) {
  if (threadIdx.x == 0) atomicAdd(&marks[blockIdx.x], 1U);
}

__global__ void spin_for(count_t nanoseconds) { spin(nanoseconds); }

struct every_engine {
  unsigned* marks;
  byte* bytes;

  __device__ void operator()(cdp::context ctx) const {
    ctx.spawn(20000, mark<>{marks});
    ctx.spawn_blocks<32>(70, [](std::size_t /*block*/) { __syncthreads(); });
    ctx.launch(mark_blocks, {dim3(3, 2), 32}, marks);
    ctx.with_stream([](cudaStream_t /*stream*/) { return cudaSuccess; });
    ctx.reduce(
        100000, [](std::size_t /*i*/) { return 1U; }, [](unsigned a, unsigned b) { return a + b; },
        0, ctx.allocate<unsigned>(1));
    ctx.with_engine(cdp::copy_engine::runtime).stage(bytes, bytes + mebibyte, 65536);
    ctx.with_engine(cdp::copy_engine::kernel).fill(bytes + 2 * mebibyte, 7, 300001);
    ctx.stage(bytes + 100000, bytes + mebibyte, 8);
  }
};

/// Forks to `levels` below it, and leaves a continuation at each.
struct descend {
  unsigned width;
  unsigned levels;

  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (i != 0 || levels == 0) return;
    ctx.spawn(width, descend{width, levels - 1});
    ctx.then(width, descend{width, 0});
  }
};

template <int Variant, int Next = Variant>
struct turn {
  unsigned left;

  __device__ void operator()(cdp::context ctx) const {
    if (left != 0) ctx.then(turn<Next, Variant>{left - 1});
  }
};

/// More types in each wave than the crew takes.
template <int... Variants>
struct motley {
  unsigned* marks;
  unsigned left;

  __device__ void operator()(cdp::context ctx) const {
    (ctx.then(1, mark<Variants>{marks}), ...);
    if (left != 0) ctx.then(motley{marks, left - 1});
  }
};

template <int... Variants>
motley<Variants...> motley_of(std::integer_sequence<int, Variants...> /*variants*/,
                              unsigned* marks) {
  return {marks, 40};
}

}  // namespace

TEST_CASE_METHOD(traced_in_both_modes, "a trace names each child's call, body and depth",
                 "[real-gpu]") {
  const device_array<unsigned> marks(30000);
  const device_array<int> line(1);
  gpu.run([at = marks.data(), here = note_line{line.data()}] __device__(cdp::context ctx) {
    here(ctx).spawn(30000, mark<3>{at});
    ctx.then(20000, [at](std::size_t i) { ++at[i]; });
  });
  const cdp::trace trace = whole_trace(gpu);
  REQUIRE(trace.waves.size() == 3);
  CHECK(trace.waves[1].depth == 1);
  CHECK_FALSE(trace.waves[1].is_continuation);
  CHECK(trace.waves[2].depth == 0);
  CHECK(trace.waves[2].is_continuation);

  const cdp::trace_child fork = child_of(trace, "spawn");
  CHECK(fork.engine == trace_engine::wide);
  CHECK(fork.items == 30000);
  CHECK(fork.calls == 1);
  CHECK(trace.sites[fork.site].body == "mark<3>");
  CHECK(trace.sites[fork.site].line == line.read()[0]);
  CHECK_THAT(trace.sites[fork.site].file, EndsWith("trace_test.cu"));
  CHECK(trace.sites[child_of(trace, "then").site].body == "lambda");
  CHECK(trace.sites[child_of(trace, "run").site].body == "lambda");
  CHECK(totals_of(trace).items == 50000);
}

TEST_CASE_METHOD(traced_in_both_modes, "a trace has the children of every engine") {
  const device_array<unsigned> marks(20000);
  const device_array<byte> bytes(3 * mebibyte);
  gpu.run(every_engine{marks.data(), bytes.data()});
  const cdp::trace trace = whole_trace(gpu);

  const auto require_child = [&](const char* verb, trace_engine engine, count_t amount) {
    CAPTURE(verb);
    const cdp::trace_child child = child_of(trace, verb);
    CHECK(child.engine == engine);
    CHECK(child.items + child.bytes == amount);
  };
  require_child("spawn", trace_engine::wide, 20000);
  require_child("spawn_blocks", trace_engine::blocks, 70);
  require_child("launch", trace_engine::launch, 6);
  require_child("with_stream", trace_engine::stream, 0);
  require_child("reduce", trace_engine::reduction, 100000);
  require_child("fill", trace_engine::kernel_copy, 300001);
  if (!strict) require_child("stage", trace_engine::runtime_copy, 65536);
  CHECK(trace.waves[0].warp_copies == (strict ? 0 : 1));
}

TEST_CASE_METHOD(traced_in_both_modes, "a trace counts ragged rows by the items asked for") {
  const std::size_t rows = sized(20000, 300);
  const device_array<unsigned> marks(3000);
  gpu.run(rows, [at = marks.data()] __device__(cdp::context ctx, std::size_t row) {
    ctx.spawn(row % 7 * 401, queued_mark<>{at});
  });
  count_t expected = 0;
  for (std::size_t row = 0; row < rows; ++row) expected += row % 7 * 401;
  CHECK(totals_of(whole_trace(gpu)).items == expected);
}

TEST_CASE_METHOD(traced_in_both_modes, "a trace follows the depth of a recursion down and up") {
  const unsigned width = GENERATE(1, 20000);
  gpu.run(1, descend{width, 3});
  std::vector<count_t> depths;
  for (const cdp::trace_wave& wave : whole_trace(gpu).waves) depths.push_back(wave.depth);
  CHECK(depths == std::vector<count_t>{0, 1, 2, 3, 2, 1, 0});
}

TEST_CASE_METHOD(traced, "a trace has each turn of a resident loop") {
  gpu.run(turn<0>{500});
  const cdp::trace trace = whole_trace(gpu);
  REQUIRE(trace.waves.size() == 501);
  CHECK(totals_of(trace).resident_waves == 500);
  const cdp::trace_wave& last = trace.waves.back();
  CHECK(last.number == 500);
  CHECK(last.depth == 0);
  CHECK(trace.sites[last.children.at(0).site].verb == "then");
  CHECK_THAT(trace.sites[last.children.at(0).site].body, ContainsSubstring("turn<0"));
  CHECK_THAT(to_summary(trace), !ContainsSubstring("Many tiny waves"));
}

TEST_CASE_METHOD(traced_in_both_modes, "a child's span covers its work", "[real-gpu]") {
  static constexpr count_t work = 2'000'000;
  const bool is_alone = GENERATE(false, true);
  const bool joins_kernel = GENERATE(false, true);
  gpu.run([=] __device__(cdp::context ctx) {
    spin(work);
    ctx.launch(spin_for, {1, 1}, count_t{work});
    if (!is_alone) ctx.spawn_blocks<32>(2, [](std::size_t /*block*/) { spin(work); });
    if (joins_kernel) {
      ctx.then_launch(spin_for, {1, 1}, count_t{work});
    } else {
      ctx.then(20000, [](std::size_t i) { spin(i == 19999 ? count_t{work} : 0); });
    }
  });
  for (const cdp::trace_wave& wave : whole_trace(gpu).waves) {
    for (const cdp::trace_child& child : wave.children) CHECK(child.duration_ns() >= work);
  }
}

TEST_CASE_METHOD(traced, "the summary of a real trace finds mixed types") {
  const device_array<unsigned> marks(1);
  gpu.run(motley_of(std::make_integer_sequence<int, 20>(), marks.data()));
  CHECK_THAT(to_summary(whole_trace(gpu)), ContainsSubstring("Mixed body types:"));

  // Types that take turns cost nothing.
  gpu.run(turn<0, 1>{100});
  CHECK_THAT(to_summary(whole_trace(gpu)), !ContainsSubstring("Mixed body types:"));
}

TEST_CASE_METHOD(traced_in_both_modes,
                 "a traced run loses none of more launches than the pool has") {
  const std::size_t count = sized(5000, 300);
  const device_array<unsigned> marks(count);
  gpu.run(count, [at = marks.data()] __device__(cdp::context ctx, std::size_t i) {
    ctx.launch(mark_blocks, {1, 32}, at + i);
  });
  const cdp::trace trace = whole_trace(gpu);
  marks.require_all(1);
  CHECK(trace.waves.at(1).children.size() == count);
  CHECK_THAT(to_summary(trace), ContainsSubstring("Raw launches in bulk:"));
}

TEST_CASE_METHOD(gpu_required,
                 "a full trace buffer says how much it dropped, and the run is whole") {
  allow_races();  // All that is dropped is written to one spare record.
  const device_array<count_t> value(1);
  const device_array<unsigned> marks(20000);
  const device_array<byte> bytes(3 * mebibyte);
  const auto events_with = [&](std::size_t capacity) {
    cdp::executor gpu(fitted(tracing(capacity)));
    gpu.run(every_engine{marks.data(), bytes.data()});
    gpu.run(turn<0>{10});
    gpu.run(1, slow_update{value.data(), 1, 10});
    gpu.wait();
    const cdp::trace trace = cdp::take_trace(gpu);
    std::size_t kept = trace.scheduling.size();
    for (const cdp::trace_wave& wave : trace.waves) kept += wave.children.size();
    CHECK((trace.dropped == 0 ? kept <= capacity : kept == capacity));
    return kept + trace.dropped;
  };
  const std::size_t all = events_with(1000);
  for (const std::size_t capacity : {1, 2, 5, 17, 30}) CHECK(events_with(capacity) == all);
  value.require_all(111111);
  CHECK(marks.read().back() == 6);
}

TEST_CASE_METHOD(traced, "a trace holds every run since the last one was taken") {
  CHECK(cdp::take_trace(gpu).waves.empty());
  for (int i = 0; i < 3; ++i) gpu.run(1, descend{20000, 1});
  const cdp::trace trace = cdp::take_trace(gpu);
  CHECK(totals_of(trace).runs == 3);
  CHECK(totals_of(trace).items == 120000);
  CHECK(trace.waves.back().run == 2);
  require_waves_in_order(trace);
  CHECK(cdp::take_trace(gpu).waves.empty());
}

#if !defined(CDP_SIMULATED)
TEST_CASE_METHOD(can_capture, "each replay of a graph is a run of the trace") {
  cdp::executor gpu(tracing());
  const test_stream stream;
  const captured graph([&](cudaStream_t capture) { gpu.on(capture).run(1, descend{20000, 1}); });
  graph.replay(stream);
  graph.replay(stream);
  const cdp::trace_totals totals = totals_of(cdp::take_trace(gpu));
  CHECK(totals.runs == 2);
  CHECK(totals.items == 80000);
}
#endif

TEST_CASE_METHOD(traced_in_both_modes,
                 "a trace shows what ran before a fault, and leaves the fault") {
  gpu.run([] __device__(cdp::context ctx) {
    ctx.spawn(20000, [](cdp::context child, std::size_t i) {
      if (i == 0) child.fail(9);
    });
    ctx.then([] {});
  });
  const cdp::trace trace = cdp::take_trace(gpu);
  CHECK(trace.waves.size() == 2);
  CHECK(totals_of(trace).items == 20000);
  require_fault(gpu, cdp::error_kind::user_failure, "code 9");
}

TEST_CASE_METHOD(with_gpu, "a trace that was not asked for, or has no room, is refused") {
  const auto refused = cdp::testing::is_fault(cdp::error_kind::bad_argument);
  CHECK_THROWS_MATCHES(cdp::take_trace(gpu), cdp::error, refused.saying("executor_options::trace"));
  const std::size_t events = GENERATE(std::size_t{0}, SIZE_MAX);
  CHECK_THROWS_MATCHES(cdp::executor(tracing(events)), cdp::error,
                       refused.saying("asks for a trace of"));
}

#if !defined(NVTX_DISABLE)
TEST_CASE_METHOD(traced, "host calls carry NVTX ranges, which a fault closes too") {
  const auto fail = [] __device__(cdp::context ctx) { ctx.fail(1); };
  const std::optional<std::string> ranges = nvtx_ranges_of([&] {
    gpu.run(fail);
    CHECK(cdp::take_trace(gpu).waves.size() == 1);
    CHECK_THROWS_AS(gpu.wait(), cdp::error);
  });
  if (!ranges) SKIP("This toolkit has no NVTX, or another tool is listening.");
  CHECK(ranges == "cdp::run()cdp::take_trace()cdp::wait()");
}
#endif
