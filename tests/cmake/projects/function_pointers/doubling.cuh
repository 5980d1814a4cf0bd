#pragma once

#include <cdp/cdp.cuh>

constexpr unsigned threads = 1024;

/// `kernel` must double its thread's value. Its file gets a body that needs more registers than two
/// of its blocks on a multiprocessor leave.
static int check_doubling(void (*kernel)(unsigned* values, unsigned choice)) {
  if (cdp::why_no_gpu()) return 77;
  cdp::pinned_buffer<unsigned> values(threads);
  cdp::executor gpu;
  gpu.run([values = values.data()] __device__(cdp::context ctx) {
    ctx.spawn(threads, [values](cdp::context ctx, std::size_t i) {
      ctx.then([values, i] { values[i] = i; });
    });
  });
  cdp::launch_kernel(kernel, {1, threads}, gpu.stream(), values.data(), 1U);
  cdp::check(cudaStreamSynchronize(gpu.stream()));
  gpu.wait();
  for (unsigned i = 0; i < threads; ++i) {
    if (values[i] != 2 * i) return 1;
  }
  return 0;
}
