// Writes fresh managed memory while a kernel may still be running. With a plain cudaMallocManaged,
// that crashes wherever concurrent managed access is missing: on Windows, WSL and Jetson.
#include <cdp/memory.hpp>
#include <numeric>

#include "support/program/sample.hpp"

namespace {

constexpr unsigned count = 48;

__global__ void unrelated() {}

__global__ void square(float* values) { values[threadIdx.x] *= values[threadIdx.x]; }

float input(std::uint64_t turn, unsigned i) { return static_cast<float>((turn + i) % 100); }

std::uint64_t sum_of_squares(std::uint64_t turn) {
  cdp::launch_kernel(unrelated, {1, 1}, nullptr);

  cdp::managed_buffer<float> values(count);
  {
    const auto host = values.on_host();  // Does not wait for `unrelated`, and need not.
    for (unsigned i = 0; i < count; ++i) host[i] = input(turn, i);
  }
  cdp::launch_kernel(square, {1, count}, nullptr, values);

  const auto host = values.on_host();  // Waits for `square`.
  return static_cast<std::uint64_t>(std::accumulate(host.begin(), host.end(), 0.0));
}

}  // namespace

int main(int argc, char** argv) {
  support::sample sample("cdp-managed", "Uses managed memory from the host while kernels run.");
  std::uint64_t turns = 1000;
  sample.option("--turns", turns, 0, 10000000, "Turns of the loop");

  std::uint64_t expected = 0;
  const auto on_host = [&] {
    for (std::uint64_t turn = 0; turn < turns; ++turn) {
      for (unsigned i = 0; i < count; ++i) {
        expected += static_cast<std::uint64_t>(input(turn, i) * input(turn, i));
      }
    }
    sample.report("turns", turns);
    sample.report("sum", expected);
  };
  const auto on_gpu = [&] {
    std::uint64_t sum = 0;
    for (std::uint64_t turn = 0; turn < turns; ++turn) sum += sum_of_squares(turn);
    sample.report("sum", sum);
    return sum == expected;
  };
  return sample.main(argc, argv, on_host, on_gpu);
}
