// A loop in a loop, over rows of very different lengths.
#include <algorithm>
#include <cdp/cdp.cuh>
#include <chrono>
#include <cstdio>
#include <vector>

constexpr unsigned rows = 1000;

/// Row r is `values[offset[r]]` up to `values[offset[r + 1]]`.
struct table {
  const unsigned* offset;
  unsigned* values;
};

void add_in_each_thread(cdp::executor& gpu, table t) {
  gpu.run(rows, [=] __device__(std::size_t row) {
    unsigned* at = t.values + t.offset[row];
    const unsigned length = t.offset[row + 1] - t.offset[row];
    for (unsigned i = 0; i < length; ++i) at[i] += 1;
  });
}

void add_by_spawning(cdp::executor& gpu, table t) {
  gpu.run(rows, [=] __device__(cdp::context ctx, std::size_t row) {
    unsigned* at = t.values + t.offset[row];
    const unsigned length = t.offset[row + 1] - t.offset[row];
    ctx.spawn(length, [at](std::size_t i) { at[i] += 1; });
  });
}

double milliseconds(void (*add)(cdp::executor&, table), cdp::executor& gpu, table t) {
  add(gpu, t);  // The first run also loads the kernels.
  gpu.wait();
  const auto start = std::chrono::steady_clock::now();
  add(gpu, t);
  gpu.wait();
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
  return taken.count();
}

int main() try {
  cdp::executor gpu;
  std::vector<unsigned> ends{0};
  for (unsigned row = 0; row < rows; ++row) ends.push_back(ends.back() + 100000 / (row + 1));
  std::vector<unsigned> cells(ends.back());

  cdp::device_buffer<unsigned> offset(ends.size());
  cdp::device_buffer<unsigned> values(cells.size());
  cdp::check(cudaMemcpy(offset.data(), ends.data(), offset.size_bytes(), cudaMemcpyDefault));
  cdp::check(cudaMemset(values.data(), 0, values.size_bytes()));
  const table t{offset.data(), values.data()};

  std::printf("a loop in each thread: %.3f ms\n", milliseconds(add_in_each_thread, gpu, t));
  std::printf("spawn: %.3f ms\n", milliseconds(add_by_spawning, gpu, t));

  cdp::check(cudaMemcpy(cells.data(), values.data(), values.size_bytes(), cudaMemcpyDefault));
  std::printf("%td of %zu values are 4\n", std::count(cells.begin(), cells.end(), 4), cells.size());
} catch (const cdp::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
