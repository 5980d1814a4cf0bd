#include <cdp/cdp.cuh>

namespace {

__global__ void add_up(cdp::context ctx, int* sum) {
  ctx.then(1000, [sum](std::size_t) { atomicAdd(sum, NUMBER); });
}

}  // namespace

void PART(int* sum) {
  cdp::executor gpu;
  gpu.run_kernel(add_up, {1, 1}, sum);
  gpu.wait();
}
