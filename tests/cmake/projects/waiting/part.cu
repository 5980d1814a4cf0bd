#include <cdp/synchronize.cuh>

namespace {

__global__ void add_one(int* value) { *value += 1; }

__global__ void add_and_double(int* value) {
  for (int round = 0; round < 3; ++round) {
    add_one<<<1, 1>>>(value);
    cdp::synchronize();
    *value *= 2;
  }
}

}  // namespace

bool PART(int* value) {
  add_and_double<<<1, 1>>>(value);
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
}
