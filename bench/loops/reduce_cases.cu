#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <numeric>

#include "../common/executor_on.cuh"
#include "../common/rows.hpp"
#include "../flat/flat_variants.hpp"
#include "reduce_variants.hpp"

namespace bench {
namespace {

using random_term = random_value<unsigned, 1000000>;

void sum_with_cdpkit(cdp::executor& gpu, const row_sums& job) {
  gpu.run(job.rows, [job] __device__(cdp::context ctx, std::size_t row) {
    const unsigned begin = job.offset[row];
    ctx.reduce(
        job.offset[row + 1] - begin, [in = job.in + begin](std::size_t j) { return in[j]; },
        [](unsigned a, unsigned b) { return a + b; }, 0, job.sums + row);
  });
}

struct reduce_data {
  thrust::device_vector<unsigned> offset;
  thrust::device_vector<unsigned> in;
  thrust::device_vector<unsigned> sums;
  thrust::device_vector<unsigned> expected;
};

prepared_case prepare_reduce(const row_shape& shape, cudaStream_t stream) {
  const std::vector<unsigned> offset = row_offsets(shape);
  std::vector<unsigned> expected(shape.rows);
  for (unsigned row = 0; row < shape.rows; ++row) {
    for (unsigned j = offset[row]; j < offset[row + 1]; ++j) expected[row] += random_term{}(j);
  }
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<reduce_data>(reduce_data{offset, {}, expected, expected});
  data->in.resize(offset.back());
  thrust::tabulate(data->in.begin(), data->in.end(), random_term{});
  const row_sums job{data->offset.data().get(), data->in.data().get(), data->sums.data().get(),
                     shape.rows, offset.back()};

  variant floor = reduce_floor(job, stream);
  floor.verify = [=, total = std::accumulate(expected.begin(), expected.end(), 0U)] {
    return data->sums.front() == total;
  };
  return {[=] { cdp::check(cudaMemset(job.sums, 0xff, job.rows * sizeof(unsigned))); },
          [=] {
            gpu->wait();
            return data->sums == data->expected;
          },
          {{"cdpkit", {{"", [=] { sum_with_cdpkit(*gpu, job); }}}},
           sum_flat(view_of(offset, job.offset), job.in, job.sums, stream),
           floor,
           reduce_cub(job, stream)},
          gpu};
}

}  // namespace

std::vector<bench_case> reduce_cases() { return for_each_shape("reduce/", prepare_reduce); }

}  // namespace bench
