// Light rows, of which one also spawns a body that takes all of a thread's registers.
#include "../common/executor_on.cuh"
#include "../flat/device_rows.cuh"

namespace bench {
namespace {

constexpr std::size_t rows = 1U << 24;
constexpr std::size_t row_items = 16;
constexpr std::size_t heavy_row = rows / 3;

/// All its words are live through every round.
__host__ __device__ __forceinline__ unsigned mix(unsigned seed, unsigned rounds) {
  constexpr unsigned count = 250;
  unsigned words[count];
#if defined(__CUDA_ARCH__)
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED
#endif
  UNROLLED for (unsigned i = 0; i < count; ++i) words[i] = seed * (2 * i + 1) + i;
  do {
    UNROLLED for (unsigned i = 0; i < count; ++i) words[i] += words[(i + 1) % count] >> 3;
  } while (--rounds != 0);
#undef UNROLLED
  return words[0];
}

struct heavy {
  unsigned* out;
  unsigned rounds;
  __device__ void operator()(std::size_t j) const { out[j] = mix(j + 1, rounds); }
};

/// The same, with a context that keeps it out of the calling warp.
struct heavy_apart {
  heavy body;
  __device__ void operator()(cdp::context /*ctx*/, std::size_t j) const { body(j); }
};

struct no_body {};

template <class Body>
struct copy_row {
  const float* in;
  float* out;
  Body body;

  __device__ void operator()(cdp::context ctx, std::size_t row) const {
    ctx.spawn(row_items, [from = in + row * row_items, to = out + row * row_items](std::size_t j) {
      to[j] = from[j];
    });
    if constexpr (!std::is_empty_v<Body>) {
      if (row == heavy_row) ctx.spawn(row_items, body);
    }
  }
};

struct heavy_data {
  thrust::device_vector<float> in = tabulated<float>(rows * row_items, random_value<float, 4096>());
  thrust::device_vector<float> out = in;
  thrust::device_vector<unsigned> mixed = thrust::device_vector<unsigned>(row_items);
};

prepared_case prepare_one_heavy(cudaStream_t stream) {
  constexpr unsigned rounds = 3;
  const auto gpu = executor_on(stream);
  const auto data = std::make_shared<heavy_data>();
  std::vector<unsigned> expected(row_items);
  for (unsigned j = 0; j < row_items; ++j) expected[j] = mix(j + 1, rounds);

  const auto with = [&](const char* name, auto body) {
    const copy_row<decltype(body)> root{data->in.data().get(), data->out.data().get(), body};
    return variant{name, {{"", [=] { gpu->run(rows, root); }}}};
  };
  const auto is_copied = [=] {
    gpu->wait();
    return data->out == data->in;
  };
  const heavy body{data->mixed.data().get(), rounds};
  variant light = with("light", no_body());
  light.verify = is_copied;
  return {[=] {
            poison(data->out);
            poison(data->mixed);
          },
          [=] { return is_copied() && data->mixed == expected; },
          {with("cdpkit", body), light, with("apart", heavy_apart{body})}};
}

}  // namespace

std::vector<bench_case> heavy_cases() { return {{"loop/one-heavy", prepare_one_heavy}}; }

}  // namespace bench
