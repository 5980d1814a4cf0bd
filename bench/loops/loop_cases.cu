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

prepared_case prepare_rows(const std::vector<unsigned>& offset, bool has_all_peers,
                           cudaStream_t stream) {
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<loop_data>(offset);
  const ragged_copy job = data->job();

  prepared_case made{[=] { cdp::check(cudaMemset(job.out, 0xff, job.items * sizeof(float))); },
                     [=] {
                       gpu->wait();
                       return thrust::equal(data->in.begin(), data->in.end(), data->out.begin());
                     },
                     {{"cdpkit", {{"", [=] { copy_with_cdpkit<false>(*gpu, job); }}}},
                      loop_serial(job, false, stream)}};
  if (has_all_peers) {
    made.variants.insert(made.variants.end(), {loop_floor(job, stream), loop_cub(job, stream),
                                               loop_raw_cdp(job, offset, stream)});
    made.traceable = gpu;
  }
  return made;
}

prepared_case prepare_loop(const row_shape& shape, cudaStream_t stream) {
  return prepare_rows(row_offsets(shape), true, stream);
}

prepared_case prepare_one_long_row(unsigned length, cudaStream_t stream) {
  std::vector<unsigned> offset = row_offsets({"", 1U << 15, 8, 0});
  offset.push_back(offset.back() + length);
  return prepare_rows(offset, false, stream);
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
  for (const unsigned power : {3, 8, 10, 11, 12, 14, 16, 20}) {
    cases.push_back({"choice/row-" + std::to_string(power), [=](cudaStream_t stream) {
                       return prepare_one_long_row(1U << power, stream);
                     }});
  }
  return cases;
}

}  // namespace bench
