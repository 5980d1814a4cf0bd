#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/tabulate.h>

#include <cdp/cdp.cuh>
#include <cmath>
#include <memory>

#include "executor_on.cuh"
#include "loop_variants.cuh"
#include "support/random.hpp"

namespace bench {
namespace {

constexpr std::uint64_t length_seed = 1;
constexpr std::uint64_t value_seed = 2;

struct row_shape {
  const char* name;
  unsigned rows;
  double scale;
  double alpha;  // Of the Pareto distribution; 0 makes every row `scale` long.
};

std::vector<unsigned> row_offsets(const row_shape& shape) {
  std::vector<unsigned> offset{0};
  for (unsigned row = 0; row < shape.rows; ++row) {
    const double uniform =
        std::ldexp(static_cast<double>((support::random_bits(length_seed, row) >> 11) + 1), -53);
    const double length = shape.alpha == 0
                              ? shape.scale
                              : std::min(1e7, shape.scale / std::pow(uniform, 1 / shape.alpha));
    offset.push_back(offset.back() + static_cast<unsigned>(length));
  }
  return offset;
}

struct random_value {
  __device__ float operator()(std::size_t i) const {
    return 1 + static_cast<float>(support::random_bits(value_seed, i) >> 41);
  }
};

void copy_with_cdpkit(cdp::executor& gpu, const ragged_copy& job) {
  gpu.run(job.rows, [job] __device__(cdp::context ctx, std::size_t row) {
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
};

prepared_case prepare_loop(const row_shape& shape, cudaStream_t stream) {
  const std::vector<unsigned> offset = row_offsets(shape);
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<loop_data>(loop_data{offset, {}, {}});
  data->in.resize(offset.back());
  data->out.resize(offset.back());
  thrust::tabulate(data->in.begin(), data->in.end(), random_value{});
  const ragged_copy job{data->offset.data().get(), data->in.data().get(), data->out.data().get(),
                        shape.rows, offset.back()};

  return {[=] { cdp::check(cudaMemset(job.out, 0xff, job.items * sizeof(float))); },
          [=] {
            gpu->wait();
            return thrust::equal(data->in.begin(), data->in.end(), data->out.begin());
          },
          {{"cdpkit", {{"", [=] { copy_with_cdpkit(*gpu, job); }}}},
           loop_floor(job, stream),
           loop_cub(job, stream),
           loop_serial(job, stream),
           loop_raw_cdp(job, offset, stream)}};
}

}  // namespace

std::vector<bench_case> loop_cases() {
  std::vector<bench_case> cases;
  for (const row_shape shape :
       {row_shape{"pareto-1.1", 1U << 18, 32, 1.1}, row_shape{"pareto-1.3", 1U << 22, 8, 1.3},
        row_shape{"uniform-16", 1U << 22, 16, 0}, row_shape{"uniform-4096", 1U << 15, 4096, 0}}) {
    cases.push_back({std::string("loop/") + shape.name,
                     [shape](cudaStream_t stream) { return prepare_loop(shape, stream); }});
  }
  return cases;
}

}  // namespace bench
