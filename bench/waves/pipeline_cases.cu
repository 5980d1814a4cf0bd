#include <thrust/device_vector.h>

#include <numeric>

#include "../common/executor_on.cuh"
#include "../common/rows.hpp"
#include "pipeline_variants.cuh"

namespace bench {
namespace {

struct turn {
  pipeline job;

  __device__ void operator()(cdp::context ctx) const {
    if (job.status->turns != 0 && !job.status->goes_on()) return;
    job.status->turns += 1;
    ctx.sequence(
        [job = job](cdp::context step) {
          step.spawn(pipeline_items, [job](std::size_t i) { job.blend(i); });
        },
        [job = job](cdp::context step) {
          step.spawn(pipeline_items, [job](std::size_t i) { job.scramble(i); });
        },
        [job = job](cdp::context step) {
          step.reduce(
              pipeline_items, [job](std::size_t i) { return job.values[i]; },
              [](unsigned a, unsigned b) { return a + b; }, 0, &job.status->sum);
        });
    ctx.then(*this);
  }
};

struct all_turns {
  pipeline job;

  __device__ void operator()(cdp::team team) const {
    pipeline_status status{};
    do {
      team.for_each(pipeline_items, [job = job](std::size_t i) { job.blend(i); });
      team.for_each(pipeline_items, [job = job](std::size_t i) { job.scramble(i); });
      status.sum = team.sum(pipeline_items, [job = job](std::size_t i) { return job.values[i]; });
      status.turns += 1;
    } while (status.goes_on());
    *job.status = status;
  }
};

std::vector<unsigned> run_on_host(std::vector<unsigned> values) {
  std::vector<unsigned> blended(pipeline_items);
  pipeline_status status{};
  const pipeline job{values.data(), blended.data(), &status};
  do {
    for (unsigned i = 0; i < pipeline_items; ++i) job.blend(i);
    for (unsigned i = 0; i < pipeline_items; ++i) job.scramble(i);
    status = {std::accumulate(values.begin(), values.end(), 0U), status.turns + 1, false};
  } while (status.goes_on());
  return values;
}

struct pipeline_data {
  thrust::device_vector<unsigned> first;
  thrust::device_vector<unsigned> expected;
  thrust::device_vector<unsigned> values;
  thrust::device_vector<unsigned> blended;
  thrust::device_vector<pipeline_status> status;
};

template <bool AsProgram>
prepared_case prepare_pipeline(cudaStream_t stream) {
  std::vector<unsigned> first(pipeline_items);
  for (unsigned i = 0; i < pipeline_items; ++i) first[i] = random_value<unsigned, 1U << 31>{}(i);
  const std::vector<unsigned> expected = run_on_host(first);
  const unsigned sum = std::accumulate(expected.begin(), expected.end(), 0U);
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<pipeline_data>(
      pipeline_data{first, expected, first, first, thrust::device_vector<pipeline_status>(1)});
  const pipeline job{data->values.data().get(), data->blended.data().get(),
                     data->status.data().get()};

  const auto start = [=] { AsProgram ? gpu->run_program(all_turns{job}) : gpu->run(turn{job}); };
  std::vector<variant> variants{{"cdpkit", {{"", start}}},
                                pipeline_host_loop(job, stream),
                                pipeline_batched(job, stream),
                                pipeline_graph(job, stream)};
  if (AsProgram) variants.push_back(pipeline_cooperative(job, stream));
  return {[=] {
            data->values = data->first;
            data->status.front() = pipeline_status{};
          },
          [=] {
            gpu->wait();
            const pipeline_status status = data->status.front();
            return data->values == data->expected && status.sum == sum;
          },
          variants};
}

}  // namespace

std::vector<bench_case> pipeline_cases() {
  return {{"weak/pipeline", prepare_pipeline<false>}, {"program/pipeline", prepare_pipeline<true>}};
}

}  // namespace bench
