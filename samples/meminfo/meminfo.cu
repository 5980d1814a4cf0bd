// Asks for free memory at every turn of a loop. A program that makes a context for each such query
// takes hundreds of MiB for each, and in the end the query itself is "out of memory".
#include <cdp/memory.hpp>

#include "support/program/sample.hpp"

namespace {

__global__ void add_through(std::uint64_t* total, std::uint64_t* temporary, std::uint64_t value) {
  *temporary = value;
  *total += *temporary;
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-meminfo", "Queries, allocates, launches and frees, again and again.");
  std::uint64_t turns = 10000;
  sample.option("--turns", turns, 0, 10000000, "Turns of the loop");

  std::uint64_t expected = 0;
  const auto on_host = [&] {
    expected = turns * (turns + 1) / 2;
    sample.report("turns", turns);
    sample.report("sum", expected);
  };
  const auto on_gpu = [&] {
    int device = 0;
    cdp::check(cudaGetDevice(&device));
    cdp::pinned_buffer<std::uint64_t> total(1);
    total[0] = 0;
    const auto take_turn = [&](std::uint64_t turn) {
      const std::size_t free_bytes = cdp::memory_info(device).free_bytes;
      cdp::device_buffer<std::uint64_t> temporary(std::min<std::size_t>(free_bytes / 16, 1024));
      cdp::launch_kernel(add_through, {1, 1}, nullptr, total, temporary, turn);
    };

    take_turn(0);  // The first launch loads the kernel, which takes memory.
    sample.report("free_bytes_before", cdp::memory_info(device).free_bytes);
    for (std::uint64_t turn = 1; turn <= turns; ++turn) take_turn(turn);
    cdp::check(cudaDeviceSynchronize());
    // Not part of the verdict, because other programs on the GPU change it too.
    sample.report("free_bytes_after", cdp::memory_info(device).free_bytes);
    sample.report("sum", total[0]);
    return total[0] == expected;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
