#include <cdp/cdp.cuh>

namespace {

struct count_items {
  unsigned* count;
  unsigned width;
  unsigned turns_left;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    atomicAdd(count, 1U);
    if (i == 0 && turns_left > 1) ctx.then(width, count_items{count, width, turns_left - 1});
  }
};

}  // namespace

__global__ void count_turns(cdp::context ctx, unsigned* count, unsigned width, unsigned turns) {
  ctx.then(width, count_items{count, width, turns});
}
