// A continuation starts after its wave and all that the wave forked, and sees their writes.
#include "../fixture.cuh"

namespace {

/// Sums a heap-numbered binary tree: each node forks its children, then adds up their results.
struct subtree_sum {
  count_t* sums;
  std::size_t nodes;
  std::size_t first;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    const std::size_t node = first + i;
    const std::size_t left = 2 * node + 1;
    if (left >= nodes) {
      sums[node] = node;
      return;
    }
    ctx.spawn(2, subtree_sum{sums, nodes, left});
    ctx.then(
        [result = sums, node, left] { result[node] = node + result[left] + result[left + 1]; });
  }
};

/// Goes down by forks and comes back by continuations of the same type, logging both.
struct descend {
  unsigned* log;
  unsigned depth;
  unsigned deepest;
  bool returning;
  __device__ void operator()(cdp::context ctx, std::size_t /*item*/) const {
    log[++log[0]] = depth;
    if (returning || depth == deepest) return;
    ctx.spawn(1, descend{log, depth + 1, deepest, false});
    ctx.then(1, descend{log, depth, deepest, true});
  }
};

/// A seeded tree of forks and continuations of three types. What a task does follows from its id.
struct task {
  std::uint64_t id;
  unsigned depth;

  [[nodiscard]] __host__ __device__ unsigned calls() const {
    return depth == 0 ? 0 : support::random_bits(id, 0) % 3;
  }
  [[nodiscard]] __host__ __device__ task call(unsigned index) const {
    return {support::random_bits(id, 1 + index), depth - 1};
  }
  [[nodiscard]] __host__ __device__ task item(std::size_t index) const {
    return {support::random_bits(id, 9 + index), depth};
  }
  [[nodiscard]] __host__ __device__ bool joins() const { return id % 2 == 1; }
  [[nodiscard]] __host__ __device__ unsigned type() const {
    return id / 2 % 8 < 6 ? 0 : id / 2 % 8 - 5;
  }
  [[nodiscard]] __host__ __device__ unsigned items() const { return id / 16 % 4; }
};

struct tree_log {
  unsigned* count;
  std::uint64_t* ids;  // In the order that the tasks ran.
};

template <unsigned Type>
struct tree_body {
  task call;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    const task self = call.item(i);
    const auto& log = ctx.input<tree_log>();
    log.ids[atomicAdd(log.count, 1U)] = self.id;
    for (unsigned index = 0; index < self.calls(); ++index) {
      const task next = self.call(index);
      if (next.type() == 0) submit<0>(ctx, next);
      if (next.type() == 1) submit<1>(ctx, next);
      if (next.type() == 2) submit<2>(ctx, next);
    }
  }

  template <unsigned Next>
  __device__ static void submit(cdp::context ctx, const task& next) {
    if (next.joins()) {
      ctx.then(next.items(), tree_body<Next>{next});
    } else {
      ctx.spawn(next.items(), tree_body<Next>{next});
    }
  }
};

using id_waves = std::vector<std::vector<std::uint64_t>>;

/// The sequential program of docs/guide.md.
void run_model(std::vector<task> wave, id_waves& waves) {
  while (!wave.empty()) {
    std::vector<task> forked;
    std::vector<task> joined;
    waves.emplace_back();
    for (const task& self : wave) {
      waves.back().push_back(self.id);
      for (unsigned index = 0; index < self.calls(); ++index) {
        const task next = self.call(index);
        for (unsigned i = 0; i < next.items(); ++i) {
          (next.joins() ? joined : forked).push_back(next.item(i));
        }
      }
    }
    run_model(forked, waves);
    wave = joined;
  }
}

}  // namespace

TEST_CASE_METHOD(with_gpu, "a continuation sees the results of its descendants") {
  const std::size_t nodes = sized(1 << 20, 1 << 15) - 1;
  const device_array<count_t> sums(nodes);
  gpu.run(1, subtree_sum{sums.data(), nodes, 0});
  gpu.wait();
  std::vector<count_t> expected(nodes);
  for (std::size_t node = nodes; node-- > 0;) {
    expected[node] =
        node + (2 * node + 1 < nodes ? expected[2 * node + 1] + expected[2 * node + 2] : 0);
  }
  sums.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu, "deep recursion unwinds in order") {
  const unsigned deepest = sized(10000, 100);
  const device_array<unsigned> log(2 * std::size_t{deepest} + 2);
  gpu.run(1, descend{log.data(), 0, deepest, false});
  gpu.wait();
  std::vector<unsigned> expected{2 * deepest + 1};
  for (unsigned depth = 0; depth <= deepest; ++depth) expected.push_back(depth);
  for (unsigned depth = deepest; depth-- > 0;) expected.push_back(depth);
  log.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu, "random trees run in the waves of the sequential program") {
  const std::size_t roots = GENERATE(1, 3, 40, sized(20000, 500));
  for (std::uint64_t seed = 0; seed < sized(roots < 100 ? 20 : 2, 2); ++seed) {
    CAPTURE(roots, seed);
    const task root{seed, roots < 100 ? 9U : 5U};
    std::vector<task> first_wave(roots);
    for (std::size_t i = 0; i < roots; ++i) first_wave[i] = root.item(i);
    id_waves waves;
    run_model(first_wave, waves);
    std::size_t tasks = 0;
    for (const auto& wave : waves) tasks += wave.size();

    const device_array<unsigned> count(1);
    const device_array<std::uint64_t> ids(tasks);
    gpu.with_input(tree_log{count.data(), ids.data()}).run(roots, tree_body<0>{root});
    gpu.wait();
    count.require_all(tasks);
    CHECK(gpu.statistics().waves == waves.size() - 1);

    const std::vector<std::uint64_t> ran = ids.read();
    auto next = ran.begin();
    for (auto& wave : waves) {
      std::vector<std::uint64_t> actual(next, next + static_cast<std::ptrdiff_t>(wave.size()));
      next += static_cast<std::ptrdiff_t>(wave.size());
      std::sort(actual.begin(), actual.end());
      std::sort(wave.begin(), wave.end());
      REQUIRE((actual == wave));
    }
  }
}
