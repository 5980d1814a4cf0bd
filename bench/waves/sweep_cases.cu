// A loop of waves at every width, across the switches from the leader to the crew to launched
// kernels.
#include <thrust/device_vector.h>

#include <algorithm>

#include "../common/cases.hpp"
#include "../common/executor_on.cuh"

namespace bench {
namespace {

constexpr unsigned sweep_waves = 100;
constexpr unsigned links = 1U << 16;
constexpr unsigned link_step = 40503;

/// Follows `Hops` links, each a load that waits for the last. Such a body gains most from the many
/// warps of a launched kernel, so it is the crew's worst case.
template <unsigned Hops>
struct sweep {
  const unsigned* next;
  unsigned* places;
  unsigned width;
  unsigned waves_left;

  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    unsigned place = places[i];
    for (unsigned hop = 0; hop != Hops; ++hop) place = next[(place + i) % links] - i;
    places[i] = place + 1;
    if (i == 0 && waves_left > 1) ctx.then(width, sweep{next, places, width, waves_left - 1});
  }
};

template <unsigned Hops>
prepared_case prepare_sweep(unsigned width, cudaStream_t stream) {
  std::vector<unsigned> links_on_host(links);
  for (unsigned i = 0; i < links; ++i) links_on_host[i] = i + link_step;
  const auto gpu = executor_on(stream);
  const auto next = std::make_shared<thrust::device_vector<unsigned>>(links_on_host);
  const auto places = std::make_shared<thrust::device_vector<unsigned>>(width);
  const auto seen = std::make_shared<std::vector<unsigned>>(width);
  const sweep<Hops> body{next->data().get(), places->data().get(), width, sweep_waves};
  const std::size_t bytes = width * sizeof(unsigned);

  return {[=] { cdp::check(cudaMemset(body.places, 0, bytes)); },
          [=] {
            gpu->wait();
            cdp::check(cudaMemcpy(seen->data(), body.places, bytes, cudaMemcpyDeviceToHost));
            return std::all_of(seen->begin(), seen->end(), [](unsigned place) {
              return place % links == sweep_waves * (Hops * link_step + 1) % links;
            });
          },
          {{"cdpkit", {{"", [gpu, next, places, body] { gpu->run(body.width, body); }}}}}};
}

}  // namespace

std::vector<bench_case> sweep_cases() {
  std::vector<bench_case> cases;
  for (const bool is_heavy : {false, true}) {
    for (unsigned power = 0; power <= 24; ++power) {
      cases.push_back({(is_heavy ? "sweep/heavy-" : "sweep/light-") + std::to_string(power),
                       [=](cudaStream_t stream) {
                         return (is_heavy ? prepare_sweep<32> : prepare_sweep<0>)(1U << power,
                                                                                  stream);
                       }});
    }
  }
  return cases;
}

}  // namespace bench
