// A loop that runs on the device until its work is done: a pile of sand topples until it is stable.
#include <cdp/cdp.cuh>
#include <cstdio>

constexpr std::size_t side = 17;

/// A cell with four grains or more passes a quarter of them to each neighbour. Returns how many
/// cells did.
__device__ std::size_t topple(cdp::team team, const int* from, int* to) {
  return team.sum(cdp::extent{side - 2, side - 2}, [=](cdp::index at) {
    const std::size_t i = (at.y + 1) * side + at.x + 1;  // The border stays empty.
    to[i] = from[i] % 4 + from[i - 1] / 4 + from[i + 1] / 4;
    to[i] += from[i - side] / 4 + from[i + side] / 4;
    return from[i] >= 4;
  });
}

__device__ int settle(cdp::team team, int grains, int* result) {
  const auto memory = team.scratch<int>(2 * side * side);
  team.fill(memory.data(), 0, memory.size());
  int* pile = memory.data();
  int* next = pile + side * side;
  pile[side * side / 2] = grains;

  int steps = 0;
  while (topple(team, pile, next) != 0) {
    int* const last = pile;
    pile = next;
    next = last;
    ++steps;
  }
  team.for_each(side * side, [=](std::size_t i) { result[i] = pile[i]; });
  return steps;
}

int main() try {
  cdp::executor gpu;
  cdp::pinned_buffer<int> pile(side * side);
  cdp::pinned_buffer<int> steps(1);

  int* const result = pile.data();
  int* const count = steps.data();
  gpu.run_program([=] __device__(cdp::team team) { *count = settle(team, 400, result); });
  gpu.wait();

  for (std::size_t y = 1; y < side - 1; ++y) {
    for (std::size_t x = 1; x < side - 1; ++x) std::printf(" %c", " .o#"[pile[y * side + x]]);
    std::printf("\n");
  }
  std::printf("stable after %d steps\n", steps[0]);
} catch (const cdp::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
