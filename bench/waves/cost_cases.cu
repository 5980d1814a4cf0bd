// What a run, a wave, a task and a launch cost when they do next to no work, and ten times as many.
#include <thrust/device_vector.h>

#include <cdp/cdp.cuh>
#include <memory>

#include "../common/cases.hpp"
#include "../common/executor_on.cuh"
#include "../common/host_loop.hpp"

namespace bench {
namespace {

struct count_waves {
  unsigned* count;
  unsigned last;
  unsigned width;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (i == 0 && ++*count < last) ctx.then(width, *this);
  }
};

__global__ void count_wave(unsigned* count) {
  if (blockIdx.x * blockDim.x + threadIdx.x == 0) ++*count;
}

/// Each level forks the next, and counts itself once that has ended.
struct nest {
  unsigned* count;
  unsigned levels;
  __device__ void operator()(cdp::context ctx, std::size_t /*item*/) const {
    if (levels > 1) ctx.spawn(1, nest{count, levels - 1});
    ctx.then([count = count] { ++*count; });
  }
};

__global__ void count_launch(unsigned* count) { atomicAdd(count, 1U); }

struct launch_one {
  unsigned* count;
  __device__ void operator()(cdp::context ctx, std::size_t /*item*/) const {
    ctx.launch(count_launch, {1, 1}, count);
  }
};

/// One task in a thousand counts for them all, or the case would time that atomic.
struct queue_one {
  unsigned* count;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    ctx.then([counts = i % 1000 == 0 ? count : nullptr] {
      if (counts != nullptr) atomicAdd(counts, 1000U);
    });
  }
};

__global__ void raw_fork_and_join(unsigned* count) {
  count_launch<<<1, 1, 0, cudaStreamFireAndForget>>>(count);
  count_launch<<<1, 1, 0, cudaStreamTailLaunch>>>(count);
}

struct fork_and_join {
  unsigned* count;
  __device__ void operator()(cdp::context ctx) const {
    ctx.spawn_blocks<1>(1, [count = count](std::size_t) { atomicAdd(count, 1U); });
    ctx.then([count = count] { atomicAdd(count, 1U); });
  }
};

/// The same with a cdp::block, which the crew runs.
struct fork_handle_and_join {
  unsigned* count;
  __device__ void operator()(cdp::context ctx) const {
    ctx.spawn_blocks<32>(1, [count = count](cdp::block block) {
      if (block.rank == 0) atomicAdd(count, 1U);
    });
    ctx.then([count = count] { atomicAdd(count, 1U); });
  }
};

/// The same with a body, which needs no launch of its own.
struct fork_body_and_join {
  unsigned* count;
  __device__ void operator()(cdp::context ctx) const {
    ctx.spawn(1, [count = count](cdp::context, std::size_t) { atomicAdd(count, 1U); });
    ctx.then([count = count] { atomicAdd(count, 1U); });
  }
};

using baseline = std::function<variant(unsigned* count, cudaStream_t)>;

__global__ void count_call(cdp::context /*ctx*/, unsigned* count, const unsigned* /*second*/,
                           const unsigned* /*third*/) {
  ++*count;
}

variant raw_cdp(unsigned* count, cudaStream_t stream) {
  return {"raw-cdp", {{"", [=] { raw_fork_and_join<<<1, 1, 0, stream>>>(count); }}}};
}

/// `start(gpu, count)` must add `total` to `*count`, as must the baseline, if there is one.
template <class Start>
bench_case counting_case(const std::string& name, unsigned total, Start start,
                         const baseline& other = nullptr) {
  return {name, [=](cudaStream_t stream) {
            const auto gpu = executor_on(stream);
            const auto count = std::make_shared<thrust::device_vector<unsigned>>(1);
            std::vector<variant> variants{
                {"cdpkit", {{"", [=] { start(*gpu, count->data().get()); }}}}};
            if (other) variants.push_back(other(count->data().get(), stream));
            return prepared_case{[=] { count->front() = 0; },
                                 [=] {
                                   gpu->wait();
                                   return count->front() == total;
                                 },
                                 variants, gpu};
          }};
}

bench_case wave_case(const std::string& name, unsigned waves, unsigned width) {
  const auto from_host = [=](unsigned* count, cudaStream_t stream) {
    const auto launch = [=] { count_wave<<<(width + 255) / 256, 256, 0, stream>>>(count); };
    return variant{
        "host-loop",
        {host_loop(count, 1, stream, launch, [=](unsigned done) { return done < waves; })}};
  };
  return counting_case(
      name, waves,
      [=](cdp::executor& gpu, unsigned* count) { gpu.run(1, count_waves{count, waves, width}); },
      from_host);
}

bench_case nested_case(const std::string& name, unsigned levels) {
  return counting_case(
      name, levels, [=](cdp::executor& gpu, unsigned* count) { gpu.run(1, nest{count, levels}); });
}

template <class Body>
bench_case root_case(const std::string& name, unsigned items) {
  return counting_case(name, items,
                       [=](cdp::executor& gpu, unsigned* count) { gpu.run(items, Body{count}); });
}

}  // namespace

std::vector<bench_case> cost_cases() {
  return {
      counting_case(
          "overhead/one-wave", 2,
          [](cdp::executor& gpu, unsigned* count) { gpu.run(fork_and_join{count}); }, raw_cdp),
      counting_case(
          "overhead/one-handle", 2,
          [](cdp::executor& gpu, unsigned* count) { gpu.run(fork_handle_and_join{count}); },
          raw_cdp),
      counting_case(
          "overhead/one-body", 2,
          [](cdp::executor& gpu, unsigned* count) { gpu.run(fork_body_and_join{count}); }, raw_cdp),
      counting_case("overhead/call", 1,
                    [](cdp::executor& gpu, unsigned* count) {
                      gpu.run_kernel(count_call, {1, 1}, count, count, count);
                    }),
      wave_case("cost/resident-waves", 1000, 1),
      wave_case("cost/wide-waves", 1000, 10000),
      nested_case("cost/nested-joins", 1000),
      root_case<launch_one>("cost/launches", 10000),
      root_case<queue_one>("cost/tasks", 1000000),
      wave_case("tenfold/resident-waves", 10000, 1),
      wave_case("tenfold/wide-waves", 10000, 10000),
      nested_case("tenfold/nested-joins", 10000),
      root_case<launch_one>("tenfold/launches", 100000),
      root_case<queue_one>("tenfold/tasks", 10000000)};
}

}  // namespace bench
