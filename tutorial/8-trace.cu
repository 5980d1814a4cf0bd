// A slow program, the trace that shows why, and the cure.
#include <cdp/cdp.cuh>
#include <cdp/trace.cuh>
#include <cstdio>
#include <fstream>

constexpr std::size_t rows = 1000;
constexpr std::size_t width = 4096;

__global__ void clear(int* row) { row[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

struct clear_cell {
  int* row;

  __device__ void operator()(std::size_t i) const { row[i] = 0; }
};

struct by_launching {
  int* table;

  __device__ void operator()(cdp::context ctx, std::size_t row) const {
    ctx.launch(clear, cdp::cover(width, 256), table + row * width);
  }
};

struct by_spawning {
  int* table;

  __device__ void operator()(cdp::context ctx, std::size_t row) const {
    ctx.spawn(width, clear_cell{table + row * width});
  }
};

template <class Body>
void explain(cdp::executor& gpu, const Body& body, const char* file) {
  gpu.run(rows, body);  // The first run also loads the kernels, so its trace is dropped.
  static_cast<void>(cdp::take_trace(gpu));

  gpu.run(rows, body);
  const cdp::trace trace = cdp::take_trace(gpu);
  std::printf("%s\n", cdp::to_summary(trace).c_str());
  std::ofstream(file) << cdp::to_chrome_json(trace);
  gpu.wait();
}

int main() try {
  cdp::executor_options options;
  options.trace = true;
  cdp::executor gpu(options);
  cdp::device_buffer<int> table(rows * width);

  explain(gpu, by_launching{table.data()}, "slow.json");
  explain(gpu, by_spawning{table.data()}, "fast.json");
} catch (const cdp::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
