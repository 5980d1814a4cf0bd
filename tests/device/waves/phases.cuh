// A loop for each way in which a wave can run. It needs no test framework, so that a user's project
// in tests/cmake can run it too.
#pragma once

#include <cdp/cdp.cuh>
#include <cstdint>

namespace phases {

enum class phase : std::uint8_t {
  lone,      // In the leader's first warp.
  leader,    // In its block.
  posted,    // In the crew, called by the leader,
  queued,    // or by a worker.
  turns,     // Many narrow calls.
  launched,  // Too wide for the crew.
  blocks,
  kernel,
  steps,
};

constexpr phase all[] = {phase::lone,     phase::leader, phase::posted, phase::queued, phase::turns,
                         phase::launched, phase::blocks, phase::kernel, phase::steps};

/// What the last item of the last round does.
enum class ending : std::uint8_t {
  quiet,
  fails,        // With `failure_code`.
  ends_thread,  // By asking for an input that there is not.
};

constexpr int failure_code = 7;

#if defined(CDP_SIMULATED)
constexpr unsigned launched_width = 1600;
#else
constexpr unsigned launched_width = 2200000;
#endif

struct loop {
  unsigned long long* items;  // That have run.
  phase kind;
  unsigned rounds;
  ending end = ending::quiet;

  /// Of each call.
  [[nodiscard]] __host__ __device__ unsigned width() const {
    switch (kind) {
      case phase::lone: return 1;
      case phase::leader: return 200;
      case phase::turns: return 8;
      case phase::launched: return launched_width;
      case phase::blocks:
      case phase::kernel: return 4;
      default: return 700;
    }
  }
  [[nodiscard]] __host__ __device__ unsigned calls() const { return kind == phase::turns ? 64 : 1; }

  __device__ void operator()(cdp::context ctx, std::size_t i) const;
  __device__ void call(cdp::context ctx) const;
};

struct first_thread_of {
  loop body;
  __device__ void operator()(cdp::context ctx, std::size_t block) const {
    if (threadIdx.x == 0) body(ctx, block);
  }
};

static __global__ void as_kernel(cdp::context ctx, loop body) { body(ctx, threadIdx.x); }

struct spawn_step {
  loop body;
  __device__ void operator()(cdp::context ctx) const { ctx.spawn(body.width(), body); }
};

struct idle_step {
  __device__ void operator()() const {}
};

__device__ inline void loop::call(cdp::context ctx) const {
  switch (kind) {
    case phase::blocks: return ctx.then_blocks<32>(width(), first_thread_of{*this});
    case phase::kernel: return ctx.then_launch(as_kernel, {1, width()}, *this);
    case phase::steps: return ctx.sequence(idle_step{}, spawn_step{*this});
    default: return ctx.then(width(), *this);
  }
}

__device__ inline void loop::operator()(cdp::context ctx, std::size_t i) const {
  atomicAdd(items, 1ULL);
  const bool is_last = i == width() - 1;
  if (rounds > 1) {
    if (kind == phase::queued ? is_last : i == 0) loop{items, kind, rounds - 1, end}.call(ctx);
  } else if (is_last && end != ending::quiet) {
    ctx.fail(end == ending::fails ? failure_code : ctx.input<int>());
  }
}

struct root {
  loop body;
  __device__ void operator()(cdp::context ctx, std::size_t /*call*/) const { body.call(ctx); }
};

/// Returns how many items will run.
inline unsigned long long start(cdp::executor& gpu, const loop& body) {
  gpu.run(body.calls(), root{body});
  return 1ULL * body.rounds * body.calls() * body.width();
}

}  // namespace phases
