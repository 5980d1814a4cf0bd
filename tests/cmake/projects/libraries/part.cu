#include <cdp/cdp.cuh>

/// The same type in every library, so the dynamic linker may merge the host code that runs it.
struct shared_body {
  int* sum;
  __device__ void operator()(cdp::context ctx) const {
    ctx.then([total = sum] { *total += 1; });
  }
};

namespace {

__global__ void add_up(cdp::context ctx, int* sum) {
  ctx.then(1000, [sum, number = ctx.input<int>()](std::size_t) { atomicAdd(sum, number); });
}

}  // namespace

void PART(int* sum) {
  cdp::executor gpu;
  gpu.with_input(NUMBER).run_kernel(add_up, {1, 1}, sum);
  gpu.run(shared_body{sum});
  gpu.wait();
}
