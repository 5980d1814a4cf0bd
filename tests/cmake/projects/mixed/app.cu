#include <cdp/cdp.cuh>

__global__ void count_turns(cdp::context ctx, unsigned* count, unsigned width, unsigned turns);

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test, with the message.
int main() {
  if (cdp::why_no_gpu()) return 77;
  unsigned* count = nullptr;
  cdp::check(cudaMallocHost(&count, sizeof(unsigned)));
  *count = 0;
  cdp::executor gpu;
  gpu.run_kernel(count_turns, {1, 1}, count, 2000U, 10U);
  gpu.run_kernel(count_turns, {1, 1}, count, 8000U, 10U);
  gpu.wait();
  return *count == (2000 + 8000) * 10 ? 0 : 1;
}
