#include <algorithm>
#include <cdp/cdp.cuh>
#include <cdp/detail/scheduler/crew.cuh>
#include <cstdio>

#include "verbs/leaving_blocks.cuh"
#include "virtual_calls.hpp"
#include "waves/phases.cuh"

namespace {

constexpr unsigned width = 1000;

/// Keeps more values alive than a thread has registers. All are 0.
struct many_registers {
  unsigned* counts;
  const unsigned* zeros;
  __device__ void operator()(std::size_t i) const {
    constexpr unsigned values = 250;
    unsigned held[values];
#pragma unroll
    for (unsigned k = 0; k < values; ++k) held[k] = zeros[k];
    for (unsigned round = 0; round <= zeros[i]; ++round) {
#pragma unroll
      for (unsigned k = 0; k < values; ++k) held[k] = held[k] * 31 + held[(k + 77) % values];
    }
    unsigned sum = 1;
#pragma unroll
    for (const unsigned value : held) sum += value;
    atomicAdd(&counts[i], sum);
  }
};

/// Each thread uses a part of 48 KiB that is its own.
struct much_shared {
  unsigned* counts;
  __device__ void operator()(std::size_t i) const {
    __shared__ volatile unsigned words[12288];
    const unsigned own = (threadIdx.x + 1) * 48 - 1;
    words[own] = 1;
    atomicAdd(&counts[i], words[own]);
  }
};

struct greedy_bodies {
  unsigned* counts;
  const unsigned* zeros;
  __device__ void operator()(cdp::context ctx) const {
    ctx.then(width, many_registers{counts, zeros});
    ctx.then(width, much_shared{counts});
    ctx.then_blocks<256>(1, much_shared{counts + width});
  }
};

bool greedy_bodies_work(cdp::executor& gpu) {
  cdp::pinned_buffer<unsigned> counts(width + 1);
  cdp::device_buffer<unsigned> zeros(width);
  std::fill_n(counts.data(), counts.size(), 0);
  cdp::check(cudaMemset(zeros.data(), 0, zeros.size_bytes()));
  gpu.run(greedy_bodies{counts.data(), zeros.data()});
  gpu.wait();
  return std::count(counts.data(), counts.data() + width, 2) == width && counts[width] == 256;
}

/// Its crew has every register, so its workers must leave before a child can start, and come back.
struct greedy_program {
  greedy_bodies bodies;
  __device__ void operator()(cdp::team team) const {
    for (int turn = 0; turn < 3; ++turn) {
      team.for_each(width, many_registers{bodies.counts, bodies.zeros});
      team.for_each(width, much_shared{bodies.counts});
      team.run(bodies);
      const auto found = team.sum(5000000, [](std::size_t i) { return i % 1000000 == 0; });
      bodies.counts[width] += found;
    }
  }
};

bool greedy_program_works(cdp::executor& gpu) {
  cdp::pinned_buffer<unsigned> counts(width + 1);
  cdp::device_buffer<unsigned> zeros(width);
  std::fill(counts.begin(), counts.end(), 0);
  cdp::check(cudaMemset(zeros.data(), 0, zeros.size_bytes()));
  gpu.run_program(greedy_program{{counts.data(), zeros.data()}});
  gpu.wait();
  return std::count(counts.data(), counts.data() + width, 3 * 4) == width &&
         counts[width] == 3 * (256 + 5);
}

constexpr unsigned most_threads = 1024;

/// Its kernels may have only 64 registers, which is fewer than what they queue needs.
struct bounded_caller {
  unsigned* counts;
  const unsigned* zeros;
  __device__ void operator()(cdp::context ctx, std::size_t /*block*/) const {
    if (threadIdx.x != 0) return;
    ctx.then(width, many_registers{counts, zeros});
    ctx.fill(counts + width, 7, 1);
  }
};

__global__ void __launch_bounds__(most_threads)
    bounded_root(cdp::context ctx, bounded_caller call) {
  call(ctx, 0);
  if (threadIdx.x == 0) ctx.then_blocks<most_threads>(1, call);
}

bool bounded_callers_work(cdp::executor& gpu) {
  cdp::pinned_buffer<unsigned> counts(width + 1);
  cdp::device_buffer<unsigned> zeros(width);
  std::fill(counts.begin(), counts.end(), 0);
  cdp::check(cudaMemset(zeros.data(), 0, zeros.size_bytes()));
  const bounded_caller call{counts.data(), zeros.data()};
  gpu.run_blocks<most_threads>(1, call);
  gpu.run_kernel(bounded_root, {1, most_threads}, call);
  gpu.wait();
  return std::count(counts.data(), counts.data() + width, 3) == width && counts[width] == 7;
}

bool leaving_blocks_work(cdp::executor& gpu) {
  cdp::pinned_buffer<unsigned> sums(leaving_blocks::blocks);
  std::fill(sums.begin(), sums.end(), 0);
  gpu.run(leaving_blocks::rounds{sums.data()});
  gpu.wait();
  return sums[0] == leaving_blocks::rounds::total;
}

/// Whether all its items run, and a fault is reported if and only if there is one.
bool loop_works(cdp::executor& gpu, phases::phase kind, phases::ending end) {
  cdp::device_buffer<unsigned long long> items(1);
  cdp::check(cudaMemset(items.data(), 0, items.size_bytes()));
  const unsigned long long expected = phases::start(gpu, {items.data(), kind, 20, end});
  try {
    gpu.wait();
  } catch (const cdp::error& fault) {
    return end != phases::ending::quiet && !fault.sticky();
  }
  unsigned long long ran = 0;
  cdp::check(cudaMemcpy(&ran, items.data(), sizeof ran, cudaMemcpyDeviceToHost));
  return end == phases::ending::quiet && ran == expected;
}

}  // namespace

int main() try {
  if (cdp::why_no_gpu()) return 77;
  cdp::executor gpu;
  int failures = 0;
  const auto require = [&](bool holds, const char* what) {
    if (!holds) std::printf("Failure %d: %s.\n", ++failures, what);
  };
  require(greedy_bodies_work(gpu), "greedy bodies");
  require(greedy_program_works(gpu), "greedy bodies in a program");
  require(bounded_callers_work(gpu), "greedy bodies from kernels with launch bounds");
#if !defined(__CUDACC_DEBUG__)
  cudaFuncAttributes crew{};
  cdp::check(cudaFuncGetAttributes(&crew, cdp::detail::run_crew<>));
  require(crew.numRegs > 248, "the greedy body should give the crew all registers");
#endif
  require(virtual_calls_work(gpu), "virtual calls");
  require(leaving_blocks_work(gpu), "block tasks whose threads leave early");
  for (const phases::phase kind : phases::all) {
    require(loop_works(gpu, kind, phases::ending::fails), "a loop that fails");
    require(loop_works(gpu, kind, phases::ending::ends_thread), "a loop that loses a thread");
    require(loop_works(gpu, kind, phases::ending::quiet), "a loop");
  }
  return failures == 0 ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
