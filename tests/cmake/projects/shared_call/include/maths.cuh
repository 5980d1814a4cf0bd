#pragma once

namespace maths {
__device__ int twice(int value);
__host__ __device__ int thrice(int value);
__device__ inline int half(int value) { return value / 2; }
}  // namespace maths
