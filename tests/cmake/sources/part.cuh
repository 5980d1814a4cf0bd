// Raw dynamic parallelism: a staged copy, then a child. Each letter's file makes its own kernels.
#pragma once

#include <cstdio>

template <char Letter>
__global__ void child(int* words) {
  words[1] += Letter;
}

template <char Letter>
__global__ void parent(int* words) {
  cudaMemcpyAsync(&words[1], &words[0], sizeof(int), cudaMemcpyDeviceToDevice, nullptr);
  child<Letter><<<1, 1>>>(words);
}

/// 0 if the result is right, and 77 with no GPU.
template <char Letter>
int run_part() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) return 77;

  int result[2] = {1000, 0};
  int* words = nullptr;
  cudaMalloc(&words, sizeof result);
  cudaMemcpy(words, result, sizeof result, cudaMemcpyHostToDevice);
  parent<Letter><<<1, 1>>>(words);
  cudaMemcpy(result, words, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(words);
  const cudaError_t status = cudaGetLastError();
  std::printf("%c: %d, %s\n", Letter, result[1], cudaGetErrorName(status));
  return status == cudaSuccess && result[1] == 1000 + Letter ? 0 : 1;
}
