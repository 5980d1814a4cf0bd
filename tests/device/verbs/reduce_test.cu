// Reductions in the calling thread, in its warp and in tiles, against a host loop.
#include <numeric>

#include "../fixture.cuh"

namespace {

__host__ __device__ count_t term(std::size_t row, std::size_t i) {
  return support::random_bits(row, i);
}

struct add {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

/// A sum shows an item or an `init` that is taken twice, or never.
struct sum_rows {
  using result = count_t;
  using op = add;
  __host__ __device__ static result item(std::size_t row, std::size_t i) { return term(row, i); }
};

/// A minimum shows a made-up zero. It has no default constructor, and a size of several words.
struct least_of_rows {
  struct result {
    __host__ __device__ result(count_t key, unsigned at) : value(key), index(at), twice(2 * at) {}
    count_t value;
    unsigned index;
    unsigned twice;
    bool operator==(const result& other) const {
      return value == other.value && index == other.index && twice == other.twice;
    }
  };
  struct op {
    __host__ __device__ result operator()(const result& a, const result& b) const {
      return a.value < b.value ? a : b;
    }
  };
  __host__ __device__ static result item(std::size_t row, std::size_t i) {
    return {term(row, i), static_cast<unsigned>(i)};
  }
};

/// A result of less than a word must not spill into its neighbours.
struct sum_bytes {
  using result = byte;
  using op = add;
  __host__ __device__ static result item(std::size_t row, std::size_t i) { return term(row, i); }
};

constexpr std::size_t init_item = ~std::size_t{0};

/// Every `spacing`-th thread reduces a row.
template <class Kind>
struct reduce_rows {
  const std::size_t* counts;
  typename Kind::result* results;
  unsigned spacing;
  __device__ void operator()(cdp::context ctx, std::size_t thread) const {
    if (thread % spacing != 0) return;
    const std::size_t row = thread / spacing;
    ctx.reduce(
        counts[row], [row](std::size_t i) { return Kind::item(row, i); }, typename Kind::op{},
        Kind::item(row, init_item), results + row);
  }
};

template <class Kind>
void check_rows(cdp::executor& gpu, const std::vector<std::size_t>& counts, unsigned spacing) {
  std::vector<typename Kind::result> expected;
  for (std::size_t row = 0; row < counts.size(); ++row) {
    expected.push_back(Kind::item(row, init_item));
    for (std::size_t i = 0; i < counts[row]; ++i) {
      expected.back() = typename Kind::op{}(expected.back(), Kind::item(row, i));
    }
  }
  const device_array<std::size_t> listed(counts);
  const device_array<typename Kind::result> results(counts.size(), Kind::item(0, 0));
  gpu.run(counts.size() * spacing, reduce_rows<Kind>{listed.data(), results.data(), spacing});
  gpu.wait();
  results.require_equals(expected);
}

/// Adds the sum of all cells to the first, again and again.
struct sum_in_a_loop {
  static constexpr std::size_t size = 100000;
  count_t* cells;
  unsigned turns_left;
  __device__ void operator()(cdp::context ctx) const {
    cells[0] += cells[size];
    if (turns_left == 0) return;
    ctx.reduce(size, [from = cells](std::size_t i) { return from[i] % 7; }, add{}, 0, cells + size);
    ctx.then(sum_in_a_loop{cells, turns_left - 1});
  }
};

}  // namespace

TEST_CASE_METHOD(in_both_modes, "reductions are right around every threshold") {
  namespace detail = cdp::detail;
  const unsigned spacing = GENERATE(1, 3);
  CAPTURE(strict, spacing);
  std::vector<std::size_t> counts(70);
  std::iota(counts.begin(), counts.end(), 0);
  for (const std::size_t edge :
       {std::size_t{256}, std::size_t{detail::warp_reduce_items},
        std::size_t{detail::least_tile_items},
        std::size_t{detail::least_tile_items * detail::warp_lanes},
        sized(detail::least_tile_items * detail::usual_most_tiles, 5000)}) {
    counts.insert(counts.begin(), {edge - 1, edge, edge + 1});
  }
  for (std::size_t i = 0; i < sized(5000, 100); ++i) {
    counts.push_back(support::random_bits(1, i) % (std::size_t{2} << i % 14));
  }
  check_rows<sum_rows>(gpu, counts, spacing);
  check_rows<least_of_rows>(gpu, counts, spacing);
  check_rows<sum_bytes>(gpu, counts, spacing);
}

TEST_CASE_METHOD(with_gpu, "a reduction's items pass 32 bits") {
  const count_t count = sized((std::size_t{1} << 32) + 12345, 100001);
  const device_array<count_t> total(1);
  gpu.run([count, out = total.data()] __device__(cdp::context ctx) {
    ctx.reduce(count, [](std::size_t i) { return i; }, add{}, 0, out);
  });
  gpu.wait();
  total.require_all((count - 1) / 2 * count);
}

TEST_CASE_METHOD(in_both_modes, "a loop of reductions sees each result and does not grow") {
  const auto run_turns = [&](unsigned turns) {
    std::vector<count_t> expected(sum_in_a_loop::size, 1);
    expected.push_back(0);
    const device_array<count_t> cells(expected);
    gpu.run(sum_in_a_loop{cells.data(), turns});
    gpu.wait();
    for (unsigned turn = 0; turn < turns; ++turn) {
      expected.back() = expected[0] % 7 + sum_in_a_loop::size - 1;
      expected[0] += expected.back();
    }
    cells.require_equals(expected);
    return gpu.statistics().peak_workspace_bytes;
  };
  CHECK(run_turns(sized(3000, 20)) == run_turns(5));
}
