// Scaling each row, and a sparse product.
#include <thrust/iterator/discard_iterator.h>
#include <thrust/reduce.h>

#include "../common/executor_on.cuh"
#include "device_rows.cuh"

namespace bench {
namespace {

void scale_with_cdpkit(cdp::executor& gpu, const scaled_rows& job) {
  gpu.run(job.rows, [job] __device__(cdp::context ctx, std::size_t row) {
    const unsigned begin = job.offset[row];
    ctx.transform(
        job.offset[row + 1] - begin,
        [in = job.in + begin, factor = job.factor[row]](std::size_t j) { return in[j] * factor; },
        job.out + begin);
  });
}

void multiply_with_cdpkit(cdp::executor& gpu, const sparse_product& job) {
  gpu.run(job.rows, [job] __device__(cdp::context ctx, std::size_t row) {
    const unsigned begin = job.offset[row];
    ctx.reduce(
        job.offset[row + 1] - begin,
        [value = job.value + begin, column = job.column + begin, x = job.x](std::size_t j) {
          return value[j] * x[column[j]];
        },
        [](float a, float b) { return a + b; }, 0, job.y + row);
  });
}

struct scale_data {
  device_rows rows;
  thrust::device_vector<float> in = tabulated<float>(rows.view.items, random_value<float, 4096>());
  thrust::device_vector<float> factor = tabulated<float>(rows.view.rows, random_value<float, 99>());
  thrust::device_vector<float> out = in;
  thrust::device_vector<float> expected = in;
};

prepared_case prepare_scale(const row_shape& shape, cudaStream_t stream) {
  const auto gpu = executor_on(stream);
  const std::shared_ptr<scale_data> data(new scale_data{device_rows(row_offsets(shape))});
  const scaled_rows job{data->rows.view, data->in.data().get(), data->factor.data().get(),
                        data->out.data().get()};
  const thrust::device_vector<unsigned> owners = data->rows.row_of_each_item();
  const unsigned* row = owners.data().get();
  data->expected = tabulated<float>(job.items, [job, row] __host__ __device__(std::size_t j) {
    return job.in[j] * job.factor[row[j]];
  });

  variant floor = scale_floor(job, stream);
  floor.verify = [=] { return data->out == data->in; };
  return {
      [=] { poison(data->out); },
      [=] {
        gpu->wait();
        return data->out == data->expected;
      },
      {{"cdpkit", {{"", [=] { scale_with_cdpkit(*gpu, job); }}}}, scale_flat(job, stream), floor},
      gpu};
}

constexpr unsigned columns = 1U << 22;

/// Small whole numbers of either sign, so that a row's sum is exact in any order.
struct signed_value {
  __host__ __device__ float operator()(std::size_t i) const {
    const auto bits = static_cast<unsigned>(support::random_bits(4, i));
    return static_cast<float>(1 + bits / 2 % 3) * (bits % 2 == 0 ? 1.0F : -1.0F);
  }
};

struct product_data {
  device_rows rows;
  thrust::device_vector<float> value = tabulated<float>(rows.view.items, signed_value());
  thrust::device_vector<float> x = tabulated<float>(columns, random_value<float, 3>());
  thrust::device_vector<float> y = thrust::device_vector<float>(rows.view.rows);
  thrust::device_vector<float> expected = y;
  thrust::device_vector<unsigned> column = thrust::device_vector<unsigned>(rows.view.items);
};

prepared_case prepare_product(const row_shape& shape, cudaStream_t stream) {
  const auto gpu = executor_on(stream);
  const std::shared_ptr<product_data> data(new product_data{device_rows(row_offsets(shape))});
  const ragged_rows rows = data->rows.view;
  const thrust::device_vector<unsigned> owners = data->rows.row_of_each_item();
  const unsigned* row = owners.data().get();
  data->column = tabulated<unsigned>(rows.items, [rows, row] __host__ __device__(std::size_t j) {
    return static_cast<unsigned>((row[j] + j - rows.offset[row[j]]) % columns);
  });
  const sparse_product job{rows,
                           columns,
                           data->column.data().get(),
                           data->value.data().get(),
                           data->x.data().get(),
                           data->y.data().get()};
  const thrust::device_vector<float> terms = tabulated<float>(
      rows.items,
      [job] __host__ __device__(std::size_t j) { return job.value[j] * job.x[job.column[j]]; });
  thrust::reduce_by_key(owners.begin(), owners.end(), terms.begin(),
                        thrust::make_discard_iterator(), data->expected.begin());

  std::vector<variant> variants{{"cdpkit", {{"", [=] { multiply_with_cdpkit(*gpu, job); }}}},
                                product_flat(job, stream)};
  if (const auto library = product_cusparse(job, stream)) variants.push_back(*library);
  return {[=] { poison(data->y); },
          [=] {
            gpu->wait();
            return data->y == data->expected;
          },
          variants, gpu};
}

}  // namespace

std::vector<bench_case> row_cases() {
  std::vector<bench_case> cases = for_each_shape("scale/", prepare_scale);
  cases.push_back(
      {"scale/small", [](cudaStream_t stream) { return prepare_scale(small_shape, stream); }});
  for (const bench_case& each : for_each_shape("spmv/", prepare_product)) cases.push_back(each);
  return cases;
}

}  // namespace bench
