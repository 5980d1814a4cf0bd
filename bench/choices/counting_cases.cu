// One loop, written in each way that a user can choose.
#include <thrust/count.h>
#include <thrust/device_vector.h>

#include <cdp/synchronize.cuh>

#include "../common/executor_on.cuh"
#include "counting_loop.cuh"

namespace bench {
namespace {

struct count_item {
  unsigned* counts;

  __device__ void operator()(std::size_t i) const { counts[i] += 1; }
};

struct as_program {
  counting_loop loop;

  __device__ void operator()(cdp::team team) const {
    while (loop.goes_on()) team.for_each(loop.items, count_item{loop.counts});
  }
};

struct as_waves {
  counting_loop loop;

  __device__ void operator()(cdp::context ctx) const {
    if (!loop.goes_on()) return;
    ctx.spawn(loop.items, count_item{loop.counts});
    ctx.then(*this);
  }
};

__global__ void count(counting_loop loop) { loop.count(); }

__global__ void count_and_wait(counting_loop loop) {
  do {
    count<<<loop.blocks(), counting_loop::threads>>>(loop);
    cdp::synchronize();
  } while (loop.goes_on());
}

variant synchronizing(const std::string& name, const counting_loop& loop, cudaStream_t stream) {
  return {name, {{"", [=] { count_and_wait<<<1, 1, 0, stream>>>(loop); }}}};
}

template <class Variants>
prepared_case prepare_counting(unsigned items, unsigned turns, const Variants& variants_of) {
  const auto counts = std::make_shared<thrust::device_vector<unsigned>>(items);
  const counting_loop loop{counts->data().get(), items, turns};
  return {[=] { cdp::check(cudaMemset(loop.counts, 0, items * sizeof(unsigned))); },
          [=] { return thrust::count(counts->begin(), counts->end(), turns) == items; },
          variants_of(loop)};
}

prepared_case prepare_synchronize(cudaStream_t stream) {
  return prepare_counting(1U << 16, 1000, [=](const counting_loop& loop) {
    return std::vector{synchronizing("cdpkit", loop, stream), counting_host_loop(loop, stream)};
  });
}

prepared_case prepare_steps(unsigned items, cudaStream_t stream) {
  const auto gpu = executor_on(stream);
  return prepare_counting(items, 200, [=](const counting_loop& loop) {
    return std::vector<variant>{{"cdpkit", {{"", [=] { gpu->run_program(as_program{loop}); }}}},
                                {"waves", {{"", [=] { gpu->run(as_waves{loop}); }}}},
                                synchronizing("synchronize", loop, stream),
                                counting_host_loop(loop, stream),
                                counting_graph(loop, stream)};
  });
}

}  // namespace

std::vector<bench_case> counting_cases() {
  std::vector<bench_case> cases{{"program/synchronize", prepare_synchronize}};
  for (const unsigned power : {0, 8, 12, 16, 18, 20, 21, 22, 24, 26}) {
    cases.push_back({"choice/steps-" + std::to_string(power),
                     [=](cudaStream_t stream) { return prepare_steps(1U << power, stream); }});
  }
  return cases;
}

}  // namespace bench
