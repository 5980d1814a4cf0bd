// What a run, a wave and a launch cost when they do next to no work.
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

__global__ void raw_fork_and_join(unsigned* count) {
  count_launch<<<1, 1, 0, cudaStreamFireAndForget>>>(count);
  count_launch<<<1, 1, 0, cudaStreamTailLaunch>>>(count);
}

struct fork_and_join {
  unsigned* count;
  __device__ void operator()(cdp::context ctx) const {
    ctx.spawn_blocks<1>(1, [count = count](std::size_t) { atomicAdd(count, 1U); });
    ctx.then([count = count] { atomicAdd(count, 1U); });
  }
};

/// `start(gpu, count)` must add `total` to `*count`, as must the kernel `raw`, if there is one.
template <class Start>
bench_case counting_case(const std::string& name, unsigned total, Start start,
                         void (*raw)(unsigned*) = nullptr) {
  return {name, [=](cudaStream_t stream) {
            const auto gpu = executor_on(stream);
            const auto count = std::make_shared<thrust::device_vector<unsigned>>(1);
            std::vector<variant> variants{
                {"cdpkit", {{"", [=] { start(*gpu, count->data().get()); }}}}};
            if (raw != nullptr) {
              variants.push_back(
                  {"raw-cdp", {{"", [=] { raw<<<1, 1, 0, stream>>>(count->data().get()); }}}});
            }
            return prepared_case{[=] { count->front() = 0; },
                                 [=] {
                                   gpu->wait();
                                   return count->front() == total;
                                 },
                                 variants};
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
  return {counting_case(
              "overhead/one-wave", 2,
              [](cdp::executor& gpu, unsigned* count) { gpu.run(fork_and_join{count}); },
              raw_fork_and_join),
          wave_case("cost/resident-waves", 1), wave_case("cost/wide-waves", 10000),
          counting_case("cost/launches", launches, [](cdp::executor& gpu, unsigned* count) {
            gpu.run(launches, launch_one{count});
          })};
}

}  // namespace bench
