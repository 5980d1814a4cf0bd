// Several threads each copy a piece of a text, and a child then works on all the copies.
#include <cdp/cdp.cuh>
#include <cstdio>

struct piece {
  int from;
  int to;
  int length;
};

__global__ void capitalise(char* letters) {
  char& letter = letters[threadIdx.x];
  if (letter >= 'a' && letter <= 'z') letter += 'A' - 'a';
}

__global__ void gather(cdp::context ctx, char* staged, const char* text, const piece* pieces) {
  const piece own = pieces[threadIdx.x];
  ctx.stage(staged + own.to, text + own.from, own.length);

  const bool is_last = threadIdx.x == blockDim.x - 1;
  if (is_last) ctx.then_launch(capitalise, cdp::shape(1, own.to + own.length), staged);
}

int main() try {
  cdp::executor gpu;
  const char sentence[] = "what was copied, the child sees: each byte of it";
  cdp::device_buffer<char> text(sizeof sentence);
  cdp::device_buffer<char> staged(20);
  cdp::check(cudaMemcpy(text.data(), sentence, sizeof sentence, cudaMemcpyDefault));

  cdp::pinned_buffer<piece> pieces(3);
  pieces[0] = {33, 0, 10};  // "each byte "
  pieces[1] = {5, 10, 4};   // "was "
  pieces[2] = {9, 14, 6};   // "copied"

  gpu.run_kernel(gather, {1, 3}, staged, text, pieces);
  gpu.wait();

  char result[21] = {};
  cdp::check(cudaMemcpy(result, staged.data(), staged.size(), cudaMemcpyDefault));
  std::puts(result);
} catch (const cdp::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
