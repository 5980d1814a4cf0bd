#include <cdp/cdp.cuh>

/// The same type in every library, so the dynamic linker may merge the host code that runs it.
struct shared_body {
  int* sum;
  __device__ void operator()(cdp::context ctx) const {
    ctx.then([total = sum] { *total += 1; });
  }
};

/// It takes away what it adds, through a child and through the crew.
struct shared_program {
  int* sum;
  __device__ void operator()(cdp::team team) const {
    team.for_each_block<32>(1, [total = sum](std::size_t) { atomicAdd(total, 1000); });
    const int ones = team.sum(32000, [](std::size_t) { return 1; });
    *sum -= ones;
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
#if NUMBER != 4  // For the time to compile.
  gpu.run_program(shared_program{sum});
#endif
  gpu.wait();
}
