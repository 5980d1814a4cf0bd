// A kernel launches a child, at a size that only the device knows.
#include <cdp/cdp.cuh>
#include <cstdio>

__global__ void square(int* numbers, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) numbers[i] *= numbers[i];
}

__global__ void parent(cdp::context ctx, int* numbers, int* sum) {
  int count = 0;
  while (numbers[count] != 0) ++count;  // The list ends at a zero.

  ctx.launch(square, cdp::cover(count, 256), numbers, count);
  ctx.then([=] {
    for (int i = 0; i < count; ++i) *sum += numbers[i];
  });
}

int main() try {
  cdp::executor gpu;
  cdp::pinned_buffer<int> numbers(6);
  cdp::pinned_buffer<int> sum(1);
  for (int i = 0; i < 6; ++i) numbers[i] = 5 - i;
  sum[0] = 0;

  gpu.run_kernel(parent, {1, 1}, numbers, sum);
  gpu.wait();

  for (const int number : numbers) std::printf("%d ", number);
  std::printf("add up to %d\n", sum[0]);
} catch (const cdp::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
