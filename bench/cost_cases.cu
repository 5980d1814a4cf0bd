// What a wave and a launch cost when they do next to no work.
#include <thrust/device_vector.h>

#include <cdp/cdp.cuh>
#include <memory>

#include "cases.hpp"
#include "executor_on.cuh"

namespace bench {
namespace {

struct count_waves {
  unsigned* count;
  unsigned last;
  unsigned width;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (i == 0 && ++*count < last) ctx.then(width, *this);
  }
};

__global__ void count_launch(unsigned* count) { atomicAdd(count, 1U); }

struct launch_one {
  unsigned* count;
  __device__ void operator()(cdp::context ctx, std::size_t /*item*/) const {
    ctx.launch(count_launch, {1, 1}, count);
  }
};

/// `start(gpu, count)` must add `total` to `*count`.
template <class Start>
bench_case counting_case(const std::string& name, unsigned total, Start start) {
  return {name, [=](cudaStream_t stream) {
            const auto gpu = executor_on(stream);
            const auto count = std::make_shared<thrust::device_vector<unsigned>>(1);
            return prepared_case{[=] { count->front() = 0; },
                                 [=] {
                                   gpu->wait();
                                   return count->front() == total;
                                 },
                                 {{"cdpkit", {{"", [=] { start(*gpu, count->data().get()); }}}}}};
          }};
}

bench_case wave_case(const std::string& name, unsigned width) {
  constexpr unsigned waves = 1000;
  return counting_case(name, waves, [width](cdp::executor& gpu, unsigned* count) {
    gpu.run(1, count_waves{count, waves, width});
  });
}

}  // namespace

std::vector<bench_case> cost_cases() {
  constexpr unsigned launches = 10000;
  return {wave_case("cost/resident-waves", 1), wave_case("cost/wide-waves", 10000),
          counting_case("cost/launches", launches, [](cdp::executor& gpu, unsigned* count) {
            gpu.run(launches, launch_one{count});
          })};
}

}  // namespace bench
