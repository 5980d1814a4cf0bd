// Must not compile. It is apart, because after an error outside a template nvcc instantiates none.
#include <cdp/cdp.cuh>

__global__ void root(cdp::context ctx, unsigned threads) {
  ctx.spawn_blocks<threads>(1, [](std::size_t) {});
}
