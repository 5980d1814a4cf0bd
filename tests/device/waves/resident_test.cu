// Loops of waves, inside the crew and across its edges.
#include "../fixture.cuh"

namespace {

struct count_up {
  count_t* turns;
  count_t last;
  __device__ void operator()(cdp::context ctx) const {
    if (++*turns < last) ctx.then(*this);
  }
};

constexpr unsigned ring = is_simulated ? 30000 : 300000;

struct relay_plan {
  const unsigned* widths;  // Of each turn, ending with 0.
  unsigned* cells;         // Two rings, which take turns as source and destination.
};

__host__ __device__ unsigned relay_value(const unsigned* from, std::size_t i, unsigned turn) {
  return from[(i * 7919 + turn) % ring] * 3 + from[(i + ring / 2) % ring] + 1;
}

/// Each item reads what distant items wrote in the turn before. The next turn is queued in pieces
/// by many threads, as forks or as continuations.
struct relay {
  unsigned turn;
  unsigned first;
  __device__ void operator()(cdp::context ctx, std::size_t index) const {
    const auto& plan = ctx.input<relay_plan>();
    const std::size_t i = first + index;
    plan.cells[std::size_t{(turn + 1) % 2} * ring + i] =
        relay_value(plan.cells + std::size_t{turn % 2} * ring, i, turn);
    const std::size_t width = plan.widths[turn];
    const auto begin = static_cast<unsigned>(i * plan.widths[turn + 1] / width);
    const auto end = static_cast<unsigned>((i + 1) * plan.widths[turn + 1] / width);
    if (turn % 5 == 0) {
      ctx.spawn(end - begin, relay{turn + 1, begin});
    } else {
      ctx.then(end - begin, relay{turn + 1, begin});
    }
  }
};

/// Now and then forks another type, whose work the next turn must see.
struct interrupted {
  unsigned* marks;
  unsigned* wrong;
  unsigned turn;
  __device__ void operator()(cdp::context ctx) const {
    if (marks[999] != (turn + 9) / 10) ++*wrong;
    if (turn == 100) return;
    if (turn % 10 == 0) ctx.spawn(1000, mark<>{marks});
    ctx.then(interrupted{marks, wrong, turn + 1});
  }
};

/// Keeps far more values alive than a full block has registers for.
struct heavy {
  static constexpr unsigned values = 160;
  static constexpr unsigned width = is_simulated ? 1500 : 2000;  // The simulator's crew is small.
  unsigned* cells;
  unsigned turns_left;

  __host__ __device__ static unsigned churn(const unsigned* from) {
    unsigned held[values];
    for (unsigned k = 0; k < values; ++k) held[k] = from[k];
    for (unsigned round = 0; round <= from[0] % 3; ++round) {
      for (unsigned k = 0; k < values; ++k) held[k] = held[k] * 31 + held[(k + 77) % values];
    }
    unsigned sum = 0;
    for (const unsigned value : held) sum += value;
    return sum;
  }

  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    cells[i * values] = churn(cells + i * values);
    if (i == 0 && turns_left > 1) ctx.then(width, heavy{cells, turns_left - 1});
  }
};

}  // namespace

TEST_CASE_METHOD(with_gpu, "a loop of a million turns runs in constant workspace") {
  const auto run_turns = [&](count_t last) {
    const device_array<count_t> turns(1);
    gpu.run(count_up{turns.data(), last});
    gpu.wait();
    turns.require_all(last);
    return gpu.statistics();
  };
  const count_t many = sized(1000000, 2000, 200);
  const cdp::run_statistics short_loop = run_turns(10);
  const cdp::run_statistics long_loop = run_turns(many);
  CHECK(long_loop.waves == many - 1);
  CHECK(long_loop.resident_waves == many - 1);
  CHECK(long_loop.launches == 0);
  CHECK(long_loop.peak_workspace_bytes == short_loop.peak_workspace_bytes);
}

TEST_CASE_METHOD(with_gpu, "each turn sees the last as waves widen and narrow") {
  const std::vector<unsigned> pattern{1,    2,    33,   500,  2048, 2049, 4096, 700,  8191, 8192,
                                      8193, ring, 9000, 8192, 1,    5000, 1,    ring, 3};
  std::vector<unsigned> widths;
  for (std::size_t round = 0; round < sized(30, 1); ++round) {
    widths.insert(widths.end(), pattern.begin(), pattern.end());
  }
  std::vector<unsigned> expected(2 * std::size_t{ring}, 1);
  const device_array<unsigned> cells(expected);
  for (unsigned turn = 0; turn < widths.size(); ++turn) {
    for (unsigned i = 0; i < widths[turn]; ++i) {
      expected[(turn + 1) % 2 * ring + i] =
          relay_value(&expected[std::size_t{turn % 2} * ring], i, turn);
    }
  }
  widths.push_back(0);
  const device_array<unsigned> device_widths(widths);

  gpu.with_input(relay_plan{device_widths.data(), cells.data()}).run(1, relay{0, 0});
  gpu.wait();
  cells.require_equals(expected);
  const cdp::run_statistics statistics = gpu.statistics();
  CHECK(statistics.waves == widths.size() - 2);
  CHECK(statistics.resident_waves > 0);
  CHECK(statistics.resident_waves < statistics.waves);
}

TEST_CASE_METHOD(with_gpu, "a resident loop waits for forks of another type") {
  const device_array<unsigned> marks(1000);
  const device_array<unsigned> wrong(1);
  gpu.run(interrupted{marks.data(), wrong.data(), 0});
  gpu.wait();
  marks.require_all(10);
  wrong.require_all(0);
  CHECK(gpu.statistics().launches == 0);
}

TEST_CASE_METHOD(with_gpu, "a body that needs many registers stays resident") {
  std::vector<unsigned> expected(std::size_t{heavy::width} * heavy::values);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = i;
  const device_array<unsigned> cells(expected);
  gpu.run(heavy::width, heavy{cells.data(), 4});
  gpu.wait();
  for (int turn = 0; turn < 4; ++turn) {
    for (std::size_t i = 0; i < expected.size(); i += heavy::values) {
      expected[i] = heavy::churn(&expected[i]);
    }
  }
  cells.require_equals(expected);
  CHECK(gpu.statistics().resident_waves == 3);
}
