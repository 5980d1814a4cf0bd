#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/fill.h>
#include <thrust/tabulate.h>

#include <cdp/cdp.cuh>
#include <memory>

#include "../common/executor_on.cuh"
#include "../common/rows.hpp"
#include "loop_variants.cuh"

namespace bench {
namespace {

template <bool ChosenOnly>
void copy_with_cdpkit(cdp::executor& gpu, const ragged_copy& job) {
  gpu.run(job.rows, [job] __device__(cdp::context ctx, std::size_t row) {
    if (ChosenOnly && !is_chosen(row)) return;
    const unsigned begin = job.offset[row];
    const float* in = job.in + begin;
    float* out = job.out + begin;
    ctx.spawn(job.offset[row + 1] - begin, [in, out](std::size_t j) { out[j] = in[j]; });
  });
}

struct loop_data {
  thrust::device_vector<unsigned> offset;
  thrust::device_vector<float> in;
  thrust::device_vector<float> out;

  explicit loop_data(const std::vector<unsigned>& offsets)
      : offset(offsets), in(offsets.back()), out(offsets.back()) {
    thrust::tabulate(in.begin(), in.end(), random_value<float, 1U << 23>{});
  }

  ragged_copy job() {
    return {offset.data().get(), in.data().get(), out.data().get(),
            static_cast<unsigned>(offset.size() - 1), static_cast<unsigned>(in.size())};
  }
};

prepared_case prepare_loop(const row_shape& shape, cudaStream_t stream) {
  const std::vector<unsigned> offset = row_offsets(shape);
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<loop_data>(offset);
  const ragged_copy job = data->job();

  return {[=] { cdp::check(cudaMemset(job.out, 0xff, job.items * sizeof(float))); },
          [=] {
            gpu->wait();
            return thrust::equal(data->in.begin(), data->in.end(), data->out.begin());
          },
          {{"cdpkit", {{"", [=] { copy_with_cdpkit<false>(*gpu, job); }}}},
           loop_floor(job, stream),
           loop_cub(job, stream),
           loop_serial(job, false, stream),
           loop_raw_cdp(job, offset, stream)},
          gpu};
}

prepared_case prepare_divergent(cudaStream_t stream) {
  const std::vector<unsigned> offset = row_offsets(row_shapes[0]);
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<loop_data>(offset);
  const ragged_copy job = data->job();

  constexpr float poison = -1;
  std::vector<float> values(job.items, poison);
  for (unsigned row = 0; row < job.rows; ++row) {
    if (!is_chosen(row)) continue;
    for (unsigned j = offset[row]; j < offset[row + 1]; ++j) {
      values[j] = random_value<float, 1U << 23>{}(j);
    }
  }
  const auto expected = std::make_shared<thrust::device_vector<float>>(values);

  return {[=] { thrust::fill(data->out.begin(), data->out.end(), poison); },
          [=] {
            gpu->wait();
            return *expected == data->out;
          },
          {{"cdpkit", {{"", [=] { copy_with_cdpkit<true>(*gpu, job); }}}},
           loop_serial(job, true, stream)}};
}

}  // namespace

std::vector<bench_case> loop_cases() {
  std::vector<bench_case> cases = for_each_shape("loop/", prepare_loop);
  cases.push_back({"weak/divergent", prepare_divergent});
  return cases;
}

}  // namespace bench
