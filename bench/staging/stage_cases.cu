#include <thrust/device_vector.h>

#include <cstring>
#include <numeric>

#include "../common/executor_on.cuh"
#include "../common/rows.hpp"
#include "stage_variants.hpp"
#include "support/parallel.hpp"

namespace bench {
namespace {

void stage_with_cdpkit(cdp::executor& gpu, const gather& job) {
  gpu.run(job.records, [job] __device__(cdp::context ctx, std::size_t record) {
    const unsigned begin = job.offset[record];
    ctx.stage(job.out + begin, job.in + job.place[record], job.offset[record + 1] - begin);
  });
}

/// Where each record starts, when they are packed in a random order.
std::vector<unsigned> shuffled_places(const std::vector<unsigned>& offset) {
  std::vector<unsigned> order(offset.size() - 1);
  std::iota(order.begin(), order.end(), 0U);
  for (std::size_t i = order.size(); i > 1; --i) {
    std::swap(order[i - 1], order[support::random_bits(4, i) % i]);
  }
  std::vector<unsigned> place(order.size());
  unsigned next = 0;
  for (const unsigned record : order) {
    place[record] = next;
    next += offset[record + 1] - offset[record];
  }
  return place;
}

struct stage_data {
  thrust::device_vector<unsigned> place;
  thrust::device_vector<unsigned> offset;
  thrust::device_vector<unsigned char> in;
  thrust::device_vector<unsigned char> out;
  thrust::device_vector<unsigned char> expected;
};

enum class peers : std::uint8_t { cub, runtime, both };

prepared_case prepare_stage(const std::vector<unsigned>& offset, peers beside,
                            cudaStream_t stream) {
  const std::vector<unsigned> place = shuffled_places(offset);
  std::vector<unsigned char> in(offset.back());
  support::parallel_for(in.size(),
                        [&](std::size_t i) { in[i] = random_value<unsigned char, 254>{}(i); });
  std::vector<unsigned char> expected(in.size());
  for (std::size_t record = 0; record < place.size(); ++record) {
    std::memcpy(&expected[offset[record]], &in[place[record]], offset[record + 1] - offset[record]);
  }
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<stage_data>(stage_data{place, offset, in, {}, expected});
  data->out.resize(in.size());
  const gather job{
      data->place.data().get(), data->offset.data().get(),           data->in.data().get(),
      data->out.data().get(),   static_cast<unsigned>(place.size()), offset.back()};

  std::vector<variant> variants{{"cdpkit", {{"", [=] { stage_with_cdpkit(*gpu, job); }}}},
                                stage_floor(job, stream)};
  variants.back().verify = [=] { return data->out == data->in; };
  if (beside != peers::runtime) variants.push_back(stage_cub(job, stream));
  if (beside != peers::cub) variants.push_back(stage_runtime(job, stream));
  return {[=] { cdp::check(cudaMemset(job.out, 0xff, job.bytes)); },
          [=] {
            gpu->wait();
            return data->out == data->expected;
          },
          variants, gpu};
}

prepared_case prepare_tiny(cudaStream_t stream) {
  std::vector<unsigned> offset{0};
  for (unsigned record = 0; record < 1U << 22; ++record) {
    offset.push_back(offset.back() + 1 + support::random_bits(1, record) % 128);
  }
  return prepare_stage(offset, peers::cub, stream);
}

bench_case shaped_case(const row_shape& shape, peers beside) {
  return {std::string("stage/") + shape.name,
          [=](cudaStream_t stream) { return prepare_stage(row_offsets(shape), beside, stream); }};
}

}  // namespace

std::vector<bench_case> stage_cases() {
  return {{"stage/tiny", prepare_tiny},
          shaped_case({"pages", 1U << 16, 4096, 0}, peers::both),
          shaped_case({"pareto", 1U << 18, 128, 1.1}, peers::cub),
          shaped_case({"bulk", 1, 1U << 30, 0}, peers::runtime)};
}

}  // namespace bench
