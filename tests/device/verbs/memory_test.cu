// `allocate` and `scratch`: who may have the memory, and for how long.
#include "../fixture.cuh"

namespace {

/// Each turn writes a new array from the last turn's, and the last adds its array to `out`.
struct relay {
  const unsigned* before;
  unsigned* out;
  unsigned width;
  unsigned turns_left;
  __device__ void operator()(cdp::context ctx, std::size_t /*item*/) const {
    auto* next = turns_left == 0 ? out : ctx.scratch<unsigned>(width + turns_left % 7 * 100);
    if (next == nullptr) return;
    ctx.spawn(width, [next, last = before](std::size_t i) {
      next[i] = last == nullptr ? static_cast<unsigned>(i) : last[i] + 1;
    });
    if (turns_left != 0) ctx.then(1, relay{next, out, width, turns_left - 1});
  }
};

/// Keeps its depth in scratch across all the levels below it.
struct hold_and_descend {
  unsigned* intact;
  unsigned depth;
  __device__ void operator()(cdp::context ctx, std::size_t /*item*/) const {
    const unsigned count = 50 + depth % 5 * 64;
    auto* held = ctx.scratch<unsigned>(count);
    if (held == nullptr) return;
    ctx.fill(held, depth, count);
    if (depth != 0) ctx.spawn(1, hold_and_descend{intact, depth - 1});
    ctx.then(count, [held, self = *this](std::size_t i) {
      if (held[i] != self.depth) *self.intact = 0;
      if (i == 0) atomicAdd(self.intact + 1, 1U);
    });
  }
};

/// Lanes part and meet at random, so that several groups of one warp are in a verb at once.
__device__ __noinline__ void claim_out_of_step(cdp::context ctx, unsigned* marks,
                                               std::size_t thread) {
  constexpr unsigned turns = 16;
  for (unsigned turn = 0; turn < turns; ++turn) {
    const auto bits = static_cast<unsigned>(support::random_bits(thread, turn));
    unsigned* own = marks + thread * turns + turn;
    if (bits % 4 == 0) ctx.then(1, [own](std::size_t) { *own += 1; });
    if (bits % 4 == 1) {
      ctx.spawn(1, [own](std::size_t) {
        // A loop of atomics, in which the warp may yield.
        for (unsigned seen = 0; atomicCAS(own, seen, seen + 1) != seen;) ++seen;
      });
    }
    if (bits % 4 < 2) continue;
    auto* memory = ctx.scratch<unsigned*>(1);
    *memory = own;
    ctx.then([memory] { **memory += 1; });
  }
}

struct alignas(256) wide_aligned {
  char bytes[256];
};

}  // namespace

TEST_CASE_METHOD(in_both_modes, "allocations are aligned and apart and outlast their run") {
  const std::size_t callers = sized(20000, 500);
  const device_array<unsigned*> arrays(callers);
  const device_array<unsigned> right(callers);
  gpu.run(callers, [all = arrays.data()] __device__(cdp::context ctx, std::size_t i) {
    if (i % 7 == 0 && reinterpret_cast<std::uintptr_t>(ctx.allocate<wide_aligned>(1)) % 256 != 0) {
      ctx.fail(1);
    }
    all[i] = ctx.allocate<unsigned>(i % 300);
    ctx.fill(all[i], static_cast<unsigned>(i), i % 300);
    ctx.then(
        1, [](cdp::context inner, std::size_t) { inner.fill(inner.scratch<unsigned>(64), 0, 64); });
  });
  gpu.wait();

  cdp::executor reader;
  reader.run(callers, [all = arrays.data(), out = right.data()] __device__(std::size_t i) {
    out[i] = all[i] != nullptr && reinterpret_cast<std::uintptr_t>(all[i]) % 16 == 0 ? 1 : 0;
    for (std::size_t k = 0; k < i % 300; ++k) out[i] &= all[i][k] == i ? 1 : 0;
  });
  reader.wait();
  right.require_all(1);
}

TEST_CASE_METHOD(with_gpu, "lanes that are out of step get memory of their own") {
  const std::size_t threads = sized(20000, 200);
  const device_array<unsigned> marks(threads * 16);
  gpu.run(threads, [all = marks.data()]
          __device__(cdp::context ctx, std::size_t i) { claim_out_of_step(ctx, all, i); });
  gpu.wait();
  marks.require_all(1);
}

TEST_CASE_METHOD(in_both_modes, "a loop that takes scratch does not grow") {
  const unsigned width = GENERATE(10, 30000);
  const device_array<unsigned> out(width);
  std::vector<std::size_t> peaks;
  for (const unsigned turns : {30U, static_cast<unsigned>(sized(2000, 60))}) {
    gpu.run(1, relay{nullptr, out.data(), width, turns});
    gpu.wait();
    std::vector<unsigned> expected(width);
    for (unsigned i = 0; i < width; ++i) expected[i] = i + turns;
    out.require_equals(expected);
    peaks.push_back(gpu.statistics().peak_workspace_bytes);
  }
  CHECK(peaks[1] == peaks[0]);
}

TEST_CASE_METHOD(in_both_modes, "scratch lasts through a deep recursion to its continuation") {
  const device_array<unsigned> intact_and_count(std::vector<unsigned>{1, 0});
  gpu.run(3, hold_and_descend{intact_and_count.data(), 59});
  gpu.wait();
  intact_and_count.require_equals({1, 180});
}

TEST_CASE_METHOD(gpu_required, "a full workspace gives null and names a size that works") {
  const bool for_run = GENERATE(false, true);
  const device_array<int> line_and_nulls(2);
  const auto take = [=, out = line_and_nulls.data()] __device__(cdp::context ctx, std::size_t) {
    const note_line here{out};
    const char* memory = for_run ? here(ctx).allocate<char>(9000) : here(ctx).scratch<char>(9000);
    if (memory == nullptr) atomicAdd(out + 1, 1);
  };
  cdp::executor small = executor_with(mebibyte);
  small.run(1000, take);
  const cdp::error fault = require_fault(small, cdp::error_kind::workspace_full,
                                         for_run ? "allocate at " : "scratch at ");
  const std::vector<int> seen = line_and_nulls.read();
  CHECK(fault.line() == seen[0]);
  CHECK(seen[1] > 800);

  cdp::executor larger = executor_with(suggested_bytes(fault));
  larger.run(1000, take);
  larger.wait();
  line_and_nulls.require_equals(seen);
}

TEST_CASE_METHOD(gpu_required, "large claims get what fits and no more") {
  cdp::executor gpu = executor_with(9 * mebibyte);
  const device_array<unsigned> granted(1);
  const auto claim = [count = granted.data()] __device__(cdp::context ctx, std::size_t) {
    if (ctx.scratch<char>(mebibyte) != nullptr) atomicAdd(count, 1U);
  };
  for (int run = 0; run < 3; ++run) gpu.run_blocks<1>(8, claim);
  gpu.wait();
  granted.require_all(24);
  gpu.run_blocks<1>(5000, claim);
  require_fault(gpu, cdp::error_kind::workspace_full, "scratch at ");
  CHECK(granted.read()[0] <= 32);
}

TEST_CASE_METHOD(with_gpu, "a count whose bytes would wrap is a full workspace") {
  const std::size_t count = GENERATE(~std::size_t{0}, std::size_t{1} << 61);
  gpu.run(64, [count] __device__(cdp::context ctx, std::size_t) {
    if (auto* memory = ctx.allocate<double>(count)) *memory = 0;
  });
  require_fault(gpu, cdp::error_kind::workspace_full, "is full");
}
