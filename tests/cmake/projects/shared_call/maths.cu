#include "include/maths.cuh"

__device__ int maths::twice(int value) { return 2 * value; }
__host__ __device__ int maths::thrice(int value) { return 3 * value; }
