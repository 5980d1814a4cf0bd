// Scans of each row, one long scan, and one long select. Thrust gives the expected results.
#include <thrust/copy.h>
#include <thrust/scan.h>

#include "../common/executor_on.cuh"
#include "device_rows.cuh"

namespace bench {
namespace {

using random_term = random_value<unsigned, 1000000>;
constexpr unsigned long_items = 1U << 26;

struct add {
  __device__ unsigned operator()(unsigned a, unsigned b) const { return a + b; }
};

void scan_rows(cdp::executor& gpu, const ragged_rows& rows, const unsigned* in, unsigned* out) {
  gpu.run(rows.rows, [=] __device__(cdp::context ctx, std::size_t row) {
    const unsigned begin = rows.offset[row];
    ctx.scan(
        rows.offset[row + 1] - begin, [in = in + begin](std::size_t j) { return in[j]; }, add(), 0,
        out + begin);
  });
}

void scan_all(cdp::executor& gpu, const unsigned* in, unsigned* out) {
  gpu.scan(long_items, [=] __device__(std::size_t i) { return in[i]; }, add(), 0, out);
}

void select_odd(cdp::executor& gpu, const unsigned* in, unsigned* out, unsigned* count) {
  gpu.select(
      long_items, [=] __device__(std::size_t i) { return in[i] % 2 != 0; },
      [=] __device__(std::size_t i) { return in[i]; }, out, count);
}

struct arrays {
  thrust::device_vector<unsigned> in;
  thrust::device_vector<unsigned> out;
  thrust::device_vector<unsigned> expected;

  explicit arrays(unsigned items)
      : in(tabulated<unsigned>(items, random_term())), out(items), expected(items) {}
};

prepared_case checked(const std::shared_ptr<cdp::executor>& gpu,
                      const std::shared_ptr<arrays>& data, const std::vector<variant>& variants) {
  return {[=] { poison(data->out); },
          [=] {
            gpu->wait();
            return data->out == data->expected;
          },
          variants, gpu};
}

prepared_case prepare_rows(const row_shape& shape, cudaStream_t stream) {
  const auto gpu = executor_on(stream);
  const auto rows = std::make_shared<device_rows>(row_offsets(shape));
  const unsigned items = rows->view.items;
  const auto data = std::make_shared<arrays>(items);
  const auto keys = std::make_shared<thrust::device_vector<unsigned>>(rows->row_of_each_item());
  const auto flat = std::make_shared<thrust::device_vector<unsigned>>(items);
  thrust::exclusive_scan_by_key(keys->begin(), keys->end(), data->in.begin(),
                                data->expected.begin());
  thrust::exclusive_scan(data->in.begin(), data->in.end(), flat->begin());
  const unsigned* in = data->in.data().get();
  unsigned* out = data->out.data().get();

  variant floor = scan_cub("floor", in, out, items, stream);
  floor.verify = [=] { return data->out == *flat; };
  variant by_key = scan_by_key(keys->data().get(), in, out, items, stream);
  by_key.verify = [data, keys] { return data->out == data->expected; };
  return checked(
      gpu, data,
      {{"cdpkit", {{"", [=] { scan_rows(*gpu, rows->view, in, out); }}}}, floor, by_key});
}

prepared_case prepare_one(cudaStream_t stream) {
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<arrays>(long_items);
  thrust::exclusive_scan(data->in.begin(), data->in.end(), data->expected.begin());
  const unsigned* in = data->in.data().get();
  unsigned* out = data->out.data().get();
  return checked(gpu, data,
                 {{"cdpkit", {{"", [=] { scan_all(*gpu, in, out); }}}},
                  scan_cub("cub", in, out, long_items, stream)});
}

/// The count goes in the last element of the output, and those between keep their poison.
prepared_case prepare_select(cudaStream_t stream) {
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<arrays>(long_items);
  poison(data->expected);
  const auto end =
      thrust::copy_if(data->in.begin(), data->in.end(), data->expected.begin(),
                      [] __host__ __device__(unsigned value) { return value % 2 != 0; });
  data->expected.back() = static_cast<unsigned>(end - data->expected.begin());
  const unsigned* in = data->in.data().get();
  unsigned* out = data->out.data().get();
  unsigned* count = out + long_items - 1;
  return checked(gpu, data,
                 {{"cdpkit", {{"", [=] { select_odd(*gpu, in, out, count); }}}},
                  select_cub(in, out, count, long_items, stream)});
}

}  // namespace

std::vector<bench_case> scan_cases() {
  std::vector<bench_case> cases = for_each_shape("scan/", prepare_rows);
  cases.push_back({"scan/one", prepare_one});
  cases.push_back({"select/one", prepare_select});
  return cases;
}

}  // namespace bench
