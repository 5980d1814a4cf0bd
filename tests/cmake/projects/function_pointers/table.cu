#include "doubling.cuh"

__device__ unsigned same(unsigned value) { return value; }
__device__ unsigned twice(unsigned value) { return 2 * value; }
__device__ unsigned (*functions[])(unsigned) = {same, twice};

__global__ void __launch_bounds__(threads, 2) through_table(unsigned* values, unsigned choice) {
  values[threadIdx.x] = functions[choice](values[threadIdx.x]);
}

extern "C" int a() { return check_doubling(through_table); }
