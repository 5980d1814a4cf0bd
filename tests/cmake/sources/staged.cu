// The same as a.cu, through cdp::cdp.
#include <cdp/cdp.cuh>

template <char Letter>
__global__ void child(int* words) {
  words[1] += Letter;
}

template <char Letter>
__global__ void parent(cdp::context ctx, int* words) {
  ctx.stage(&words[1], &words[0], sizeof(int));
  ctx.then_launch(child<Letter>, {1, 1}, words);
}

extern "C" int a() {
  if (cdp::why_no_gpu()) return 77;
  int* words = nullptr;
  cdp::check(cudaMallocHost(&words, 2 * sizeof(int)));
  words[0] = 1000;
  words[1] = 0;
  cdp::executor gpu;
  gpu.run_kernel(parent<'a'>, {1, 1}, words);
  gpu.wait();
  return words[1] == 1000 + 'a' ? 0 : 1;
}
