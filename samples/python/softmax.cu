// The softmax of each row of a ragged batch, with no padding. A thread for each row starts three
// loops over it, one after another.
#include <cdp/device.cuh>

__global__ void softmax(cdp::context ctx, float* out, const float* scores, const long long* offset,
                        int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const std::size_t length = offset[row + 1] - offset[row];
  const float* in = scores + offset[row];
  out += offset[row];
  auto* peak = ctx.allocate<float>(2);
  if (peak == nullptr) return;
  float* total = peak + 1;

  const auto score = [=](std::size_t i) { return in[i]; };
  const auto weight = [=](std::size_t i) { return expf(in[i] - *peak); };
  const auto larger = [](float a, float b) { return fmaxf(a, b); };
  const auto sum = [](float a, float b) { return a + b; };
  ctx.sequence([=](cdp::context next) { next.reduce(length, score, larger, -3.4e38F, peak); },
               [=](cdp::context next) { next.reduce(length, weight, sum, 0, total); },
               [=](cdp::context next) {
                 next.transform(length, [=](std::size_t i) { return weight(i) / *total; }, out);
               });
}
