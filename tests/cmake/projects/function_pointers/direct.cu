// The only pointer to a function is the host's, to a kernel.
#include "doubling.cuh"

__device__ unsigned shifted(unsigned value, unsigned bits) { return value << bits; }

__global__ void __launch_bounds__(threads, 2) directly(unsigned* values, unsigned choice) {
  values[threadIdx.x] = shifted(values[threadIdx.x], choice);
}

extern "C" int b() { return check_doubling(directly); }
