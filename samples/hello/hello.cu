// The smallest use of cdpkit: each thread of a grid launches a child grid, down to a set depth.
#include <cdp/cdp.cuh>
#include <string>
#include <vector>

#include "support/program/device_data.hpp"
#include "support/program/run.cuh"

namespace {

constexpr int fan_out = 2;

/// Grids are numbered as in a heap: those that grid g launches are 2g + 1 and 2g + 2.
__global__ void hello(cdp::context ctx, int* launched_by, int grid, int parent, int levels_below) {
  if (threadIdx.x == 0) launched_by[grid] = parent;
  if (levels_below == 0) return;
  const int child = fan_out * grid + 1 + static_cast<int>(threadIdx.x);
  ctx.launch(hello, {1, fan_out}, launched_by, child, grid, levels_below - 1);
}

constexpr int by_host = -1;
constexpr int never = -2;

std::vector<int> launch_on_gpu(support::sample& sample, int depth, std::size_t grids) {
  cdp::device_buffer<int> launched_by = support::to_device(std::vector<int>(grids, never));
  cdp::executor gpu(support::options_for(sample));
  gpu.run_kernel(hello, {1, fan_out}, launched_by, 0, by_host, depth);
  support::wait(sample, gpu);  // gpu.wait(), and the trace
  return support::to_host(launched_by);
}

std::string draw(const std::vector<int>& launched_by, int parent, const std::string& indent) {
  std::string tree;
  for (int grid = parent + 1; grid < static_cast<int>(launched_by.size()); ++grid) {
    if (launched_by[grid] != parent) continue;
    tree += "\n" + indent + "grid " + std::to_string(grid) + draw(launched_by, grid, indent + "  ");
  }
  return tree;
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-hello", "Launches a tree of child grids, and prints it.");
  std::uint64_t depth = 2;
  sample.option("--depth", depth, 0, 12, "Generations of children");

  std::vector<int> expected{by_host};
  const auto report = [&](const std::vector<int>& launched_by) {
    sample.report("grids", launched_by.size());
    sample.report("tree", "  host" + draw(launched_by, by_host, "    "));
  };
  const auto on_host = [&] {
    for (int grid = 1; grid < (2 << depth) - 1; ++grid) expected.push_back((grid - 1) / fan_out);
    report(expected);
  };
  const auto on_gpu = [&] {
    const std::vector<int> launched_by =
        launch_on_gpu(sample, static_cast<int>(depth), expected.size());
    report(launched_by);
    return launched_by == expected;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
