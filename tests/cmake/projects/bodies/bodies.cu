// Must not compile. The test expects the three messages in this order.
#include <cdp/cdp.cuh>

__global__ void captures_context(cdp::context ctx) {
  ctx.spawn(1, [ctx](std::size_t) { ctx.fail(1); });
}

struct too_large {
  char bytes[257];
  __device__ void operator()(std::size_t /*item*/) const {}
};

__global__ void holds_too_much(cdp::context ctx) { ctx.spawn(1, too_large{}); }

__global__ void takes_no_index(cdp::context ctx) {
  ctx.spawn(1, [] {});
}
