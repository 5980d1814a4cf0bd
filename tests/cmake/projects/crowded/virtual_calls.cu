#include <cdp/cdp.cuh>
#include <cstdio>
#include <new>

#include "virtual_calls.hpp"

namespace {

constexpr unsigned threads = 1024;

struct function {
  [[nodiscard]] __device__ virtual unsigned of(unsigned value) const = 0;
};

struct twice : function {
  [[nodiscard]] __device__ unsigned of(unsigned value) const override { return 2 * value; }
};

struct make_twice {
  void* place;
  __device__ void operator()() const { new (place) twice; }
};

struct apply_in_block {
  const function* given;
  unsigned* values;
  __device__ void operator()(std::size_t /*block*/) const {
    values[threadIdx.x] = given->of(values[threadIdx.x]);
  }
};

struct make_and_apply {
  void* place;
  unsigned* values;
  __device__ void operator()(cdp::context ctx) const {
    ctx.sequence(make_twice{place});
    ctx.then_blocks<threads>(1, apply_in_block{static_cast<const function*>(place), values});
  }
};

__global__ void __launch_bounds__(threads) bounded(const function* given, unsigned* values) {
  apply_in_block{given, values}(0);
}

__global__ void unbounded(const function* given, unsigned* values) {
  apply_in_block{given, values}(0);
}

}  // namespace

bool virtual_calls_work(cdp::executor& gpu) {
  cdp::device_buffer<char> place(sizeof(twice));
  cdp::pinned_buffer<unsigned> values(threads);
  for (unsigned i = 0; i < threads; ++i) values[i] = i;
  gpu.run(make_and_apply{place.data(), values.data()});
  const auto* given = reinterpret_cast<const function*>(place.data());
  cdp::launch_kernel(bounded, {1, threads}, gpu.stream(), given, values.data());
  cdp::launch_kernel(unbounded, {1, threads}, gpu.stream(), given, values.data());
  cdp::check(cudaDeviceSynchronize());
  gpu.wait();

  cudaFuncAttributes facts{};
  cdp::check(cudaFuncGetAttributes(&facts, unbounded));
  std::printf("A kernel with a virtual call has %d registers.\n", facts.numRegs);
  bool is_right = facts.numRegs <= 32;
  for (unsigned i = 0; i < threads; ++i) is_right = is_right && values[i] == 8 * i;
  return is_right;
}
