// This must only compile, and some installations of CUDA lack the header.
#if __has_include(<nvfunctional>)
#include <nvfunctional>

#include "doubling.cuh"

__device__ __noinline__ unsigned apply(const nvstd::function<unsigned(unsigned)>& function,
                                       unsigned value) {
  return function(value);
}

__global__ void __launch_bounds__(threads, 2) through_wrapper(unsigned* values, unsigned choice) {
  values[threadIdx.x] = apply([=](unsigned value) { return value << choice; }, values[threadIdx.x]);
}

int check_wrapper() { return check_doubling(through_wrapper); }
#endif
