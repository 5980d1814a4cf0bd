// Transform, scan and select as roots and on a team, with each kind of output, and their faults.
#include <cdp/trace.cuh>

#include "../programs/programs.cuh"
#include "affine.cuh"

namespace {

using cdp::error_kind;

struct add {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

struct term {
  __host__ __device__ unsigned operator()(std::size_t i) const {
    return static_cast<unsigned>(support::random_bits(1, i));
  }
};

struct is_odd {
  __host__ __device__ bool operator()(std::size_t i) const { return term()(i) % 2 != 0; }
};

/// What the three verbs give for `term`, in elements wider than it. Each ends with a spare one.
struct results {
  std::vector<count_t> mapped;
  std::vector<count_t> scanned{7};
  std::vector<count_t> selected;

  explicit results(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      mapped.push_back(term()(i));
      scanned.push_back(scanned.back() + term()(i));
      if (is_odd()(i)) selected.push_back(term()(i));
    }
    mapped.push_back(0);
    const count_t kept = selected.size();
    selected.resize(count);
    selected.push_back(kept);
  }
};

std::size_t any_count() {
  return GENERATE(0, 1, 33, 700, 4097, sized(100000, 40000, 7000), sized(5000001, 70001, 9000));
}

struct each_on_team {
  std::size_t count;
  count_t* mapped;
  count_t* scanned;
  count_t* selected;

  __device__ void operator()(cdp::team team) const {
    const count_t* in = mapped;
    const auto read = [in](std::size_t i) { return in[i]; };
    team.transform(count, term(), mapped);
    scanned[count] = team.scan(count, read, add(), 7, scanned);
    selected[count] = team.select(count, is_odd(), read, selected);
  }
};

/// An iterator that writes backwards.
struct backwards {
  count_t* end;
  __device__ count_t& operator[](std::size_t i) const { return *(end - 1 - i); }
};

/// Counts the places whose value is not `first + step * place`, and in one word of many the rest.
struct expect_line {
  count_t* counts;
  count_t first;
  count_t step;
  __device__ void operator()(std::size_t place, count_t value) const {
    if (value != first + step * place) atomicAdd(&counts[0], 1ULL);
    if (place % 4099 == 0) atomicAdd(&counts[1], 1ULL);
  }
};

/// Scans in place, again and again, and says how often each item was mapped.
struct scan_in_a_loop {
  unsigned* cells;
  unsigned* calls;
  std::size_t size;
  unsigned turns_left;
  __device__ void operator()(cdp::context ctx) const {
    if (turns_left == 0) return;
    const auto map = [from = cells, marks = calls](std::size_t i) {
      ++marks[i];
      return from[i] + 1;
    };
    ctx.scan(size, map, add(), 0, cells);
    ctx.then(scan_in_a_loop{cells, calls, size, turns_left - 1});
  }
};

}  // namespace

TEST_CASE_METHOD(in_both_modes, "transform, scan and select are roots") {
  const std::size_t count = any_count();
  CAPTURE(strict, count);
  const results expected(count);
  const device_array<count_t> mapped(count + 1);
  const device_array<count_t> scanned(count + 1);
  const device_array<count_t> selected(count + 1);
  gpu.transform(count, term(), mapped.data());
  gpu.scan(count, term(), add(), 7, scanned.data(), scanned.data() + count);
  gpu.select(count, is_odd(), term(), selected.data(), selected.data() + count);
  gpu.wait();
  mapped.require_equals(expected.mapped);
  scanned.require_equals(expected.scanned);
  selected.require_equals(expected.selected);
}

TEST_CASE_METHOD(with_children, "a team transforms, scans and selects") {
  const std::size_t count = any_count();
  CAPTURE(strict, count);
  const results expected(count);
  const device_array<count_t> mapped(count + 1);
  const device_array<count_t> scanned(count + 1);
  const device_array<count_t> selected(count + 1);
  gpu.run_program(each_on_team{count, mapped.data(), scanned.data(), selected.data()});
  gpu.wait();
  mapped.require_equals(expected.mapped);
  scanned.require_equals(expected.scanned);
  selected.require_equals(expected.selected);
}

TEST_CASE_METHOD(with_gpu, "a team's scan needs no child") {
  start_children(false);
  ration_blocks(1, 0);
  const std::size_t count = sized(1 << 22, 1 << 16, 70000);
  const device_array<count_t> counts(3);
  gpu.run_program([=, out = counts.data()] __device__(cdp::team team) {
    const auto three = [](std::size_t /*i*/) { return 3U; };
    out[2] = team.scan(count, three, add(), 5, expect_line{out, 5, 3});
  });
  gpu.wait();
  counts.require_equals({0, (count - 1) / 4099 + 1, 5 + 3 * count});
}

TEST_CASE_METHOD(in_both_modes, "over an extent, a map and an output take an index") {
  const std::size_t width = GENERATE(3, 301);
  constexpr std::size_t height = 7;
  const std::size_t count = width * height;
  const device_array<count_t> pitched((width + 1) * height);
  const device_array<count_t> reversed(count);
  const device_array<count_t> diagonal(height + 1);
  gpu.run([=, to = pitched.data(), end = reversed.data() + count,
           kept = diagonal.data()] __device__(cdp::context ctx) {
    const auto map = [](cdp::index at) { return 1000 * at.y + at.x; };
    ctx.transform({width, height}, map,
                  [=](cdp::index at, count_t value) { to[at.y * (width + 1) + at.x] = value; });
    ctx.scan(cdp::extent{width, height}, map, add(), 0, backwards{end});
    ctx.select(
        {width, height}, [](cdp::index at) { return at.x == at.y; }, map, kept, kept + height);
  });
  gpu.wait();

  std::vector<count_t> rows((width + 1) * height);
  std::vector<count_t> sums(count);
  std::vector<count_t> kept(height + 1);
  count_t sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const count_t value = 1000 * (i / width) + i % width;
    rows[i + i / width] = value;
    sums[count - 1 - i] = std::exchange(sum, sum + value);
    if (i / width == i % width) kept[kept.back()++] = value;
  }
  pitched.require_equals(rows);
  reversed.require_equals(sums);
  diagonal.require_equals(kept);
}

TEST_CASE_METHOD(with_gpu, "one call has 2^33 items") {
  const count_t count = sized((std::size_t{1} << 33) + 12345, 100001, 10001);
  const auto samples = [](count_t items) { return (items - 1) / 4099 + 1; };
  const device_array<count_t> counts(8);
  gpu.run([count, out = counts.data()] __device__(cdp::context ctx) {
    const auto number = [](std::size_t i) { return count_t{i}; };
    ctx.transform(count, number, expect_line{out, 0, 1});
    ctx.scan(
        count, [](std::size_t /*i*/) { return 3; }, add(), 5, expect_line{out + 2, 5, 3}, out + 4);
    ctx.select(
        count, [](std::size_t i) { return i != 0; }, number, expect_line{out + 5, 1, 1}, out + 7);
  });
  gpu.wait();
  counts.require_equals(
      {0, samples(count), 0, samples(count), 5 + 3 * count, 0, samples(count - 1), count - 1});
  CHECK(gpu.statistics().peak_workspace_bytes < 4 * mebibyte);
}

TEST_CASE_METHOD(in_both_modes, "a loop of scans in place maps each item once and does not grow") {
  const std::size_t size = sized(100000, 20000, 6000);
  const auto run_turns = [&](unsigned turns) {
    std::vector<unsigned> expected(size);
    const device_array<unsigned> cells(expected);
    const device_array<unsigned> calls(size);
    gpu.run(scan_in_a_loop{cells.data(), calls.data(), size, turns});
    gpu.wait();
    for (unsigned turn = 0; turn < turns; ++turn) {
      unsigned sum = 0;
      for (unsigned& cell : expected) cell = std::exchange(sum, sum + cell + 1);
    }
    cells.require_equals(expected);
    calls.require_all(turns);
    return gpu.statistics().peak_workspace_bytes;
  };
  CHECK(run_turns(sized(3000, 20, 8)) == run_turns(3));
}

TEST_CASE_METHOD(in_both_modes, "a long scan of floats has the same bits on every run") {
  const std::size_t count = sized(20000000, 100000, 20000);
  const device_array<float> sums(count);
  const auto run = [&] {
    gpu.scan(
        count, [] __device__(std::size_t i) { return 1 / static_cast<float>(1 + term()(i) % 99); },
        add(), 0, sums.data());
    gpu.wait();
    return sums.read();
  };
  const std::vector<float> first = run();
  CHECK(first.back() > static_cast<float>(count) / 25);
  for (int again = 0; again < 3; ++again) CHECK((run() == first));
}

TEST_CASE_METHOD(gpu_required, "a trace has each call's engine and items") {
  cdp::executor_options options;
  options.trace = true;
  cdp::executor gpu(fitted(options));
  const std::size_t count = GENERATE(300, sized(30000000, 300000, 30000));
  const device_array<unsigned> out(3 * count + 1);
  gpu.run([count, to = out.data()] __device__(cdp::context ctx) {
    ctx.transform(count, term(), to);
    ctx.scan(count - 1, term(), add(), 0, to + count);
    ctx.select(count - 2, is_odd(), term(), to + 2 * count, to + 3 * count);
  });
  const cdp::trace trace = cdp::take_trace(gpu);
  gpu.wait();
  std::vector<std::string> seen;
  for (const cdp::trace_child& child : trace.waves.at(1).children) {
    seen.push_back(trace.sites[child.site].verb + " by " + name_of(child.engine) + ", short by " +
                   std::to_string(count - child.items));
  }
  std::sort(seen.begin(), seen.end());
  CHECK(seen == std::vector<std::string>{"scan by scan, short by 1", "select by scan, short by 2",
                                         "transform by transform, short by 0"});
  CHECK(totals_of(trace).items == gpu.statistics().items);
  CHECK(totals_of(trace).kernel_copies == gpu.statistics().kernel_copies);
}

TEST_CASE_METHOD(with_gpu, "a scan that is queued behind a fault ends") {
  const std::size_t count = sized(1000000, 100000, 30000);
  const device_array<unsigned> out(count);
  gpu.scan(count, term(), add(), 0, out.data());  // Loading its kernel may wait for the GPU.
  for (int turn = 0; turn < 2; ++turn) {
    gpu.run([] __device__(cdp::context ctx) {
      spin(is_simulated ? 1000 : 50000000);
      ctx.fail(1);
    });
    gpu.scan(count, term(), add(), 0, out.data());
    gpu.scan(count, term(), add(), 0, out.data());
    require_fault(gpu, error_kind::user_failure, "code 1");
  }
  gpu.scan(count, [] __device__(std::size_t /*i*/) { return 1; }, add(), 0, out.data());
  gpu.wait();
  CHECK(out.read().back() == count - 1);
}

TEST_CASE_METHOD(with_children, "a bad output is a fault that names the call") {
  const device_array<int> line(1);
  const device_array<count_t> cells(300, 9);
  const device_array<byte> narrow(1, 9);
  count_t* const nowhere = nullptr;
  const auto run_case = [&](int which, const std::string& words, error_kind kind) {
    gpu.run([=, here = note_line{line.data()}, out = cells.data(), small = narrow.data()]
            __device__(cdp::context ctx) {
              count_t local = 0;
              if (which == 0) here(ctx).transform(3, term(), nowhere);
              if (which == 1) here(ctx).transform(count_t{1} << 46, term(), out);
              if (which == 2 || which == 3) {
                here(ctx).scan(3, term(), add(), 0, out, which == 2 ? nowhere : &local);
              }
              if (which == 4) here(ctx).select(3, is_odd(), term(), out, nowhere);
              if (which == 5) here(ctx).select(256, is_odd(), term(), out, small);
            });
    line.require_all(require_fault(gpu, kind, words).line());
  };
  run_case(0, "transform at", error_kind::bad_pointer);
  run_case(1, "2^46 or more items", error_kind::limit_exceeded);
  run_case(2, "the total is a null pointer", error_kind::bad_pointer);
  run_case(3, "the total points to local memory", error_kind::bad_pointer);
  run_case(4, "the count is a null pointer", error_kind::bad_pointer);
  run_case(5, "256 items, and the type of its count holds at most 255", error_kind::limit_exceeded);

  const int host_line = __LINE__ + 1;
  gpu.scan(3, term(), add(), 0, nowhere);
  const cdp::error fault = require_fault(gpu, error_kind::bad_pointer, "the output is a null");
  CHECK(fault.line() == host_line);
  CHECK_THAT(fault.what(), Catch::Matchers::ContainsSubstring("forms_test.cu"));

  gpu.run_program([=, here = note_team_line{line.data()}]
                  __device__(cdp::team team) { here(team).transform(3, term(), nowhere); });
  line.require_all(require_fault(gpu, error_kind::bad_pointer, "the output is a null").line());
  cells.require_all(9);
  narrow.require_all(9);

  // With no items, nothing is written there.
  gpu.transform(0, term(), nowhere);
  gpu.wait();
}
