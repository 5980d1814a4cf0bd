// A run ends, or stops when told to, whatever runs its waves and however few blocks are resident.
#include <cdp/detail/scheduler/pass.cuh>
#include <chrono>

#include "../fixture.cuh"
#include "phases.cuh"

using namespace std::chrono_literals;
using cdp::error_kind;
using phases::ending;
using phases::phase;

namespace {

/// On the simulator: a single resident block, blocks that start late, or all at once.
struct with_few_blocks : with_gpu {
  with_few_blocks() {
    const int supply = is_simulated ? GENERATE(0, 1, 2) : 0;
    ration_blocks(supply == 0 ? 1 : 6, supply == 1 ? 300 : 1);
  }
};

struct in_each_phase : with_few_blocks {
  device_array<count_t> items{1};
  phase kind = phases::all[GENERATE(0, 1, 2, 3, 4, 5, 6, 7, 8)];
  static_assert(std::size(phases::all) == 9);
};

/// The first item outlasts a pass of the crew, and then fails.
struct mark_and_fail {
  unsigned* marks;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    ++marks[i];
    if (i != 0) return;
    spin(cdp::detail::tenure_ns);
    ctx.fail(1);
    ctx.then(1, mark<>{marks});
  }
};

/// Makes a wave that is partly the crew's, and partly launched.
struct fail_beside_blocks {
  unsigned* marks;
  unsigned width;
  __device__ void operator()(cdp::context ctx) const {
    ctx.spawn(width, mark_and_fail{marks});
    ctx.spawn_blocks<1>(2, mark<>{marks + width});
  }
};

}  // namespace

TEST_CASE_METHOD(in_each_phase, "a loop ends in every phase", "[blocking]") {
  CAPTURE(kind);
  const auto rounds = static_cast<unsigned>(sized(kind == phase::launched ? 20 : 5000, 5, 5));
  const count_t expected = phases::start(gpu, {items.data(), kind, rounds});
  gpu.wait();
  items.require_all(expected);

  const cdp::run_statistics run = gpu.statistics();
  if (kind == phase::launched || kind == phase::blocks || kind == phase::kernel) {
    CHECK(run.launches != 0);
  } else {
    CHECK(run.launches == 0);
  }
}

TEST_CASE_METHOD(in_each_phase, "a fault stops a loop in every phase", "[blocking]") {
  const ending end = GENERATE(ending::fails, ending::ends_thread);
  CAPTURE(kind, end);
  phases::start(gpu, {items.data(), kind, 4, end});
  if (end == ending::fails) {
    CHECK(require_fault(gpu, error_kind::user_failure, "stopped").user_code() ==
          phases::failure_code);
  } else {
    require_fault(gpu, error_kind::wrong_input, "no input");
  }
}

TEST_CASE_METHOD(with_few_blocks, "a fault lets all of its wave finish, and starts no other") {
  const auto width = static_cast<unsigned>(GENERATE(1, sized(50000, 1500)));
  const device_array<unsigned> marks(width + 2);
  gpu.run(later<fail_beside_blocks>{{marks.data(), width}});
  require_fault(gpu, error_kind::user_failure, "stopped");
  marks.require_all(1);
}

TEST_CASE_METHOD(in_each_phase, "a cancel stops a loop in every phase") {
  CAPTURE(kind);
  // With no limit, a lost cancel would leave the GPU busy for ever.
  const unsigned rounds = kind == phase::launched ? 50000
                          : kind == phase::steps  ? 1000000
                                                  : 3000000;
  const count_t all = phases::start(gpu, {items.data(), kind, rounds});
  CHECK_FALSE(gpu.wait_for(10ms));
  gpu.cancel();
  require_fault(gpu, error_kind::cancelled, "the run was cancelled");
  CHECK(items.read()[0] < all);
}
