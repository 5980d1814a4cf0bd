// A continuation starts after its wave and all that the wave forked, and sees their writes.
#include "fixture.cuh"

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
