// Three mistakes, and what the host is told of each.
#include <cdp/cdp.cuh>
#include <cstdio>

__global__ void copy_from_the_stack(cdp::context ctx, int* out) {
  const int numbers[4] = {1, 2, 3, 4};
  ctx.stage(out, numbers, sizeof numbers);
}

struct count_down {
  int left;

  __device__ void operator()(cdp::context ctx) const {
    if (left != 0) ctx.then(count_down{left - 2});
  }
};

__global__ void capture_by_reference(cdp::context ctx, int* out) {
  ctx.then([&] { *out = 1; });
}

void report(cdp::executor& gpu) {
  try {
    gpu.wait();
    std::printf("no fault\n");
  } catch (const cdp::error& error) {
    std::printf("%s\n\n", error.what());
  }
}

int main() try {
  cdp::executor_options options;
  options.max_waves = 100;
  options.strict = true;
  cdp::executor gpu(options);
  cdp::device_buffer<int> out(4);

  gpu.run_kernel(copy_from_the_stack, {1, 1}, out);
  report(gpu);
  gpu.run(count_down{7});
  report(gpu);
  gpu.run_kernel(capture_by_reference, {1, 1}, out);
  report(gpu);
  gpu.run(count_down{8});
  report(gpu);
} catch (const cdp::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
