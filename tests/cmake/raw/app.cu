__device__ int words[2] = {20, 0};

__global__ void child() { words[1] += 22; }

__global__ void parent() {
  cudaMemcpyAsync(&words[1], &words[0], sizeof(int), cudaMemcpyDeviceToDevice, nullptr);
  child<<<1, 1>>>();
}

int main() {
  parent<<<1, 1>>>();
  int result[2] = {};
  return cudaMemcpyFromSymbol(result, words, sizeof result) == cudaSuccess && result[1] == 42 ? 0
                                                                                              : 1;
}
