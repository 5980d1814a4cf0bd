// Each call of a team, and programs that read as plain C++.
#include <cdp/trace.cuh>
#include <cstring>
#include <numeric>

#include "programs.cuh"

namespace {

/// About each width at which a loop is cut or run in another way.
std::vector<std::size_t> widths() {
  if (is_simulated) return {0, 1, 33, 256, 257, 769, 1537, 3073, 5000};
  return {0, 1, 33, 256, 257, 33792, 33793, 67585, 135169, sized(1000003, 20), sized(9000001, 21)};
}

struct alignas(64) bounds {
  int least;
  int most;
};

__host__ __device__ float term(std::size_t i) {
  return static_cast<float>(support::random_bits(5, i) % 100000) * (i % 3 == 0 ? 1e-3F : -7.3F);
}

struct float_sum {
  std::size_t count;
  float* sums;
  unsigned repeats;
  __device__ void operator()(cdp::team team) const {
    for (unsigned k = 0; k < repeats; ++k) {
      sums[k] = team.sum(count, [](std::size_t i) { return term(i); });
    }
  }
};

__global__ void add_one(unsigned* values, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] += 1;
}

__global__ void mark_later(cdp::context ctx, unsigned* marks, unsigned count) {
  ctx.then(count, mark<>{marks});
}

struct reversed_block {
  unsigned* values;
  __device__ void operator()(std::size_t block) const {
    __shared__ unsigned held[64];
    held[threadIdx.x] = values[block * 64 + threadIdx.x];
    __syncthreads();
    values[block * 64 + threadIdx.x] = held[63 - threadIdx.x];
  }
};

/// As a V-cycle recurses: work on the way down, and on the way up.
// NOLINTNEXTLINE(misc-no-recursion)
__device__ __noinline__ count_t pyramid(cdp::team team, count_t* level, std::size_t count) {
  if (count == 1) return level[0];
  count_t* const above = level + count;
  team.for_each(count / 4, [=](std::size_t i) {
    above[i] = level[4 * i] + level[4 * i + 1] + level[4 * i + 2] + level[4 * i + 3];
  });
  const count_t total = pyramid(team, above, count / 4);
  team.for_each(count, [=](std::size_t i) { level[i] = total; });
  return total;
}

__device__ cdp::scratch_buffer<unsigned> doubled(cdp::team team, std::size_t count) {
  const cdp::scratch_buffer<unsigned> first = team.scratch<unsigned>(count);
  cdp::scratch_buffer<unsigned> second = team.scratch<unsigned>(count);
  team.for_each(count, [to = first.data()](std::size_t i) { to[i] = i; });
  team.for_each(count,
                [from = first.data(), to = second.data()](std::size_t i) { to[i] = 2 * from[i]; });
  return second;
}

/// Each turn takes scratch of its own, of a wave's, and pages.
struct hungry_turns {
  count_t* total;
  unsigned turns;
  std::size_t count;

  __device__ void operator()(cdp::team team) const {
    for (unsigned turn = 0; turn < turns; ++turn) {
      const cdp::scratch_buffer<unsigned> kept = doubled(team, count);
      const unsigned* const values = kept.data();
      team.for_each(40, [count = count](cdp::context ctx, std::size_t /*i*/) {
        auto* own = ctx.scratch<unsigned>(count);
        if (own != nullptr) ctx.then(count, [own](std::size_t k) { own[k] = 1; });
      });
      *total += team.sum(count, [=](std::size_t i) { return values[i]; });
    }
  }
};

}  // namespace

TEST_CASE_METHOD(with_children, "for_each and sum take each item once, at every width") {
  for (const std::size_t count : widths()) {
    CAPTURE(strict, count);
    const device_array<unsigned> marks(count + 1);
    const device_array<count_t> total(1, 7);
    gpu.run_program([=, marks = marks.data(), total = total.data()] __device__(cdp::team team) {
      team.for_each(count, mark<>{marks});
      team.for_each(count, queued_mark<>{marks});
      *total = team.sum(count, [=](std::size_t i) { return count_t{++marks[i]} * (i + 1); });
    });
    gpu.wait();
    std::vector<unsigned> expected(count, 3);
    expected.push_back(0);
    marks.require_equals(expected);
    total.require_all(3 * count_t{count} * (count + 1) / 2);
    CHECK(gpu.statistics().waves == (count == 0 ? 0 : 3));
    CHECK(gpu.statistics().items == 2 * count);
  }
}

TEST_CASE_METHOD(with_children, "reduce returns any type, and counts init once") {
  for (const std::size_t count : widths()) {
    CAPTURE(strict, count);
    const device_array<double> results(5);
    gpu.run_program([=, out = results.data()] __device__(cdp::team team) {
      const bounds found = team.reduce(
          count, [](std::size_t i) { return bounds{static_cast<int>(i), static_cast<int>(i)}; },
          [](const bounds& a, const bounds& b) {
            return bounds{a.least < b.least ? a.least : b.least, a.most > b.most ? a.most : b.most};
          },
          bounds{5, 5});
      out[0] = found.least;
      out[1] = found.most;
      // An init of another type does not cut the halves off.
      out[2] = team.reduce(
          count, [](std::size_t /*i*/) { return 0.5; }, [](double a, double b) { return a + b; },
          9);
      out[3] = static_cast<double>(team.sum(count, [](std::size_t i) { return i % 2 == 0; }));
      out[4] = team.sum(count, [](std::size_t /*i*/) { return byte{200}; });
    });
    gpu.wait();
    const auto n = static_cast<double>(count);
    const std::size_t evens = count - count / 2;
    results.require_equals({count == 0 ? 5.0 : 0.0, std::max(n - 1, 5.0), 9 + n / 2,
                            static_cast<double>(evens), 200 * n});
  }
}

TEST_CASE_METHOD(gpu_required, "a sum has the same bits however it runs") {
  for (const std::size_t count : widths()) {
    CAPTURE(count);
    std::vector<float> all;
    // The first sums come before the workers, and the later ones after the cost model has learnt.
    const unsigned repeats = sized(6, 2);
    for (const unsigned way : {0, 1, 2}) {
      ration_blocks(way == 1 ? 1 : 0, 1);
      start_children(way != 1);
      cdp::executor_options options;
      options.strict = way == 2;
      cdp::executor gpu(fitted(options));
      const device_array<float> sums(repeats);
      gpu.run_program(float_sum{count, sums.data(), repeats});
      gpu.wait();
      for (const float sum : sums.read()) all.push_back(sum);
    }
    CHECK(all == std::vector<float>(all.size(), all.front()));
    double exact = 0;
    for (std::size_t i = 0; i < count; ++i) exact += term(i);
    CHECK(std::abs(all.front() - exact) <= 1e-4 * std::abs(exact));
  }
}

TEST_CASE_METHOD(with_children, "a call returns after all that it forked or joined") {
  const std::size_t wide = sized(3000000, 5000, 2000);
  const device_array<unsigned> marks(wide);
  const device_array<count_t> seen(3);
  gpu.run_program([=, marks = marks.data(), seen = seen.data()] __device__(cdp::team team) {
    const auto total = [=] {
      return team.sum(wide, [=](std::size_t i) { return count_t{marks[i]}; });
    };
    team.for_each(300, [=](cdp::context ctx, std::size_t i) {
      ctx.spawn(3, queued_mark<>{marks});
      if (i == 299) ctx.then([=](cdp::context next) { next.spawn(wide, mark<>{marks}); });
    });
    seen[0] = total();
    team.run([=](cdp::context ctx) {
      ctx.spawn(5, mark<>{marks});
      ctx.then(wide, mark<>{marks});
    });
    seen[1] = total();
    team.launch(mark_later, {2, 1}, marks, 100U);
    seen[2] = total();
  });
  gpu.wait();
  seen.require_equals({900 + wide, 905 + 2 * wide, 1105 + 2 * wide});
}

TEST_CASE_METHOD(with_children, "a team's copies, fills, blocks and kernels run in order") {
  const unsigned count = 64 * GENERATE(1, 30, sized(100000, 40, 60));
  const device_array<unsigned> first(count);
  const device_array<unsigned> second(count);
  gpu.run_program([=, a = first.data(), b = second.data()] __device__(cdp::team team) {
    constexpr std::size_t pitch = 64 * sizeof(unsigned);
    team.fill(a, 5, count);
    team.fill_2d(a, pitch, 10, 1, count / 64);
    team.stage(b, a, count * sizeof(unsigned));
    team.launch(add_one, cdp::cover(count, 128), b, count);
    team.for_each_block<64>(count / 64, reversed_block{b});
    team.stage_2d(a + 1, pitch, b + 63, pitch, sizeof(unsigned), count / 64);
    team.run([=](cdp::context ctx) {
      ctx.with_engine(cdp::copy_engine::runtime).stage(b, a + 1, sizeof(unsigned));
    });
  });
  gpu.wait();
  std::vector<unsigned> a(count, 5);
  std::vector<unsigned> b(count, 6);
  for (unsigned row = 0; row < count; row += 64) {
    a[row] = 10;
    a[row + 1] = b[row + 63] = b[0] = 11;
  }
  first.require_equals(a);
  second.require_equals(b);
}

TEST_CASE_METHOD(with_children, "one call may launch more kernels than the pool holds") {
  const auto kernels = static_cast<unsigned>(sized(5000, 130));
  const device_array<unsigned> values(kernels);
  gpu.run_program([=, at = values.data()] __device__(cdp::team team) {
    team.for_each(
        kernels, [=](cdp::context ctx, std::size_t i) { ctx.launch(add_one, {1, 1}, at + i, 1U); });
    team.for_each(kernels, [=](std::size_t i) { at[i] *= 3; });
  });
  gpu.wait();
  values.require_all(3);
}

TEST_CASE_METHOD(with_children, "a program may recurse, call helpers and return early") {
  const device_array<count_t> levels(342, 2);
  const device_array<count_t> result(2);
  gpu.with_input(count_t{3})
      .run_program([at = levels.data(), out = result.data()] __device__(cdp::team team) {
        auto* kept = team.allocate<count_t>(1);
        *kept = pyramid(team, at, 256);
        for (count_t turn = 0;; ++turn) {
          team.for_each(1, [=](std::size_t /*i*/) { out[0] += *kept; });
          if (turn == team.input<count_t>()) return;
          out[1] += 1;
        }
      });
  gpu.wait();
  result.require_equals({2048, 3});
  CHECK(levels.read()[339] == 512);
}

TEST_CASE_METHOD(with_children, "many turns use no more memory than ten") {
  const std::size_t count = 100;
  const auto peak_of = [&](unsigned turns) {
    const device_array<count_t> total(1);
    gpu.run_program(hungry_turns{total.data(), turns, count});
    gpu.wait();
    total.require_all(count_t{turns} * count * (count - 1));
    return gpu.statistics().peak_workspace_bytes;
  };
  CHECK(peak_of(sized(strict ? 1000 : 20000, 20)) == peak_of(10));
}

TEST_CASE_METHOD(with_gpu, "a million turns fit the least workspace", "[real-gpu]") {
  cdp::executor small = executor_with(mebibyte / 4);
  const device_array<count_t> total(1);
  const count_t turns = sized(1000000, 100);
  small.run_program([=, total = total.data()] __device__(cdp::team team) {
    for (count_t turn = 0; turn < turns; ++turn) {
      const cdp::scratch_buffer<unsigned> own = team.scratch<unsigned>(1000);
      *total += team.sum(1000, [at = own.data()](std::size_t i) { return at[i] = 1; });
    }
  });
  small.wait();
  total.require_all(1000 * turns);
}

TEST_CASE_METHOD(gpu_required, "a trace has each call of a program, with its forks below it") {
  start_children(true);
  cdp::executor_options options;
  options.trace = true;
  options.strict = GENERATE(false, true);
  cdp::executor gpu(fitted(options));
  const device_array<unsigned> marks(1000);
  gpu.run_program([marks = marks.data()] __device__(cdp::team team) {
    for (int turn = 0; turn < 2; ++turn) {
      team.for_each(300, [=](cdp::context ctx, std::size_t i) {
        if (i == 0) ctx.spawn(1000, queued_mark<>{marks});
      });
      team.sum(700, [=](std::size_t i) { return marks[i]; });
    }
    team.launch(add_one, {2, 1}, marks, 2U);
  });
  const cdp::trace recorded = cdp::take_trace(gpu);
  gpu.wait();

  std::string seen;
  for (const cdp::trace_wave& wave : recorded.waves) {
    const cdp::trace_child& child = wave.children.at(0);
    seen += recorded.sites[child.site].verb + " " + std::to_string(child.items) + " at " +
            std::to_string(wave.depth) + ", ";
    CHECK(wave.end_ns > wave.start_ns);
  }
  const std::string turn = "for_each 300 at 1, spawn 1000 at 2, sum 700 at 1, ";
  CHECK(seen == "run_program 1 at 0, " + turn + turn + "launch 2 at 1, ");
  const cdp::trace_totals totals = cdp::totals_of(recorded);
  CHECK(totals.waves == gpu.statistics().waves);
  CHECK(totals.items == gpu.statistics().items);
  CHECK(totals.launches == gpu.statistics().launches);
}

#if !defined(CDP_SIMULATED)
TEST_CASE_METHOD(with_graphs, "a program goes in a graph like any run", "[blocking]") {
  const std::size_t count = GENERATE(50000, sized(5000000, 1000));
  const device_array<count_t> values(count);
  const device_array<count_t> total(1);
  const sum_of_turns program{values.data(), total.data(), count, 3};
  const captured graph([&](cudaStream_t own) { gpu.on(own).run_program(program); });
  for (int replay = 0; replay < 3; ++replay) graph.replay(stream);
  cdp::check(cudaStreamSynchronize(stream.get()));
  total.require_all(3 * program.expected());
  require_usable(gpu);
}

TEST_CASE_METHOD(gpu_required, "sixteen programs run at once") {
  const std::size_t count = GENERATE(50000, sized(3000000, 1000));
  const device_array<count_t> values(16 * count);
  const device_array<count_t> totals(16);
  std::vector<cdp::executor> executors;
  executors.reserve(16);
  sum_of_turns program{nullptr, nullptr, count, static_cast<unsigned>(sized(300, 2))};
  for (std::size_t i = 0; i < 16; ++i) executors.push_back(executor_with(mebibyte));
  for (std::size_t i = 0; i < 16; ++i) {
    program.values = values.data() + i * count;
    program.total = totals.data() + i;
    executors[i].run_program(program);
  }
  for (cdp::executor& gpu : executors) gpu.wait();
  totals.require_all(program.expected());
}
#endif
