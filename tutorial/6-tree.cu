// Recursion: the ways to pay an amount in coins, and the fewest coins that do it.
#include <cdp/cdp.cuh>
#include <cstdio>

__device__ int next_smaller(int coin) {
  return coin == 25 ? 10 : coin == 10 ? 4 : coin == 4 ? 3 : 0;
}

/// Either one more of this coin is used, or none.
struct count_ways {
  int amount;
  int coin;

  __device__ int operator()(cdp::branch<count_ways> tree) const {
    if (amount == 0) return 1;
    if (amount < 0 || coin == 0) return 0;
    tree.fork({amount - coin, coin});
    tree.fork({amount, next_smaller(coin)});
    return 0;
  }
};

constexpr int impossible = 1000;

struct fewest_coins {
  int amount;
  int coin;

  __device__ int operator()(cdp::branch<fewest_coins> tree) const {
    if (amount == 0) return 0;
    if (amount < 0 || coin == 0) return impossible;
    tree.fork({amount - coin, coin});
    tree.fork({amount, next_smaller(coin)});
    return 1;  // For the coin that the first child has used.
  }

  [[nodiscard]] __device__ static int join(int own, cdp::results<int> children) {
    const int with = own + children[0];
    const int without = children[1];
    return with < without ? with : without;
  }
};

int main() try {
  cdp::executor gpu;
  cdp::pinned_buffer<int> result(1);

  const auto add = [] __device__(int a, int b) { return a + b; };
  gpu.explore(count_ways{156, 25}, add, 0, result.data());
  gpu.wait();
  std::printf("%d ways to pay 156 in coins of 25, 10, 4 and 3\n", result[0]);

  gpu.recurse(fewest_coins{156, 25}, result.data());
  gpu.wait();
  const unsigned long long tasks = gpu.statistics().tree_tasks;
  std::printf("%d coins at the least, found by %llu tasks\n", result[0], tasks);
} catch (const cdp::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
