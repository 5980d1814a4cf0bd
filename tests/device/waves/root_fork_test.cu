// A root step launches its only fork of block tasks itself, and otherwise queues it.
#include <chrono>

#include "../fixture.cuh"

using cdp::error_kind;

namespace {

constexpr unsigned threads = 64;

/// Adds what the root wrote after its call. `Words` sets the size of its record.
template <unsigned Words = 1>
struct add_late_word {
  unsigned* sums;
  const unsigned* late;
  unsigned factors[Words];
  __device__ void operator()(std::size_t block) const {
    __shared__ unsigned held;
    if (threadIdx.x == blockDim.x - 1) held = *late * factors[Words - 1];
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(&sums[block], held);
  }
};

/// What else the root does.
enum class beside : std::uint8_t { nothing, same_call, other_blocks, body, scratch, fault };

struct fork_blocks {
  unsigned* sums;
  unsigned* late;
  int* line;
  unsigned blocks;
  beside also = beside::nothing;

  __device__ void operator()(cdp::context ctx) const {
    const add_late_word<> add{sums, late, {2}};
    note_line{line}(ctx).spawn_blocks<threads>(blocks, add);
    switch (also) {
      case beside::nothing: break;
      case beside::same_call: ctx.spawn_blocks<threads>(blocks, add); break;
      case beside::other_blocks:
        ctx.spawn_blocks<32>(blocks, add_late_word<5>{sums, late, {0, 0, 0, 0, 3}});
        break;
      case beside::body: ctx.spawn(blocks, queued_mark<>{sums}); break;
      case beside::scratch: *ctx.scratch<unsigned>(1) = 0; break;
      case beside::fault: ctx.fail(3); break;
    }
    *late = 5;
    ctx.then(blocks, [sums = sums](std::size_t i) { sums[i] *= 100; });
  }
};

struct with_root : gpu_required {
  unsigned blocks = GENERATE(1, 40);
  device_array<unsigned> sums{blocks};
  device_array<unsigned> late{1};
  device_array<int> line{1};

  [[nodiscard]] fork_blocks root(beside also = beside::nothing) const {
    return {sums.data(), late.data(), line.data(), blocks, also};
  }
};

template <unsigned Words>
struct fork_wide_body {
  unsigned* sums;
  unsigned* late;
  __device__ void operator()(cdp::context ctx) const {
    add_late_word<Words> add{sums, late, {}};
    add.factors[Words - 1] = Words;
    ctx.spawn_blocks<threads>(3, add);
    *late = 1;
  }
};

enum class stall : std::uint8_t { before_call, after_call, in_blocks };

/// Waits until the host opens `gate`, and then for longer than a run may overlook a cancel.
__device__ void stall_at(const unsigned* gate) {
  const count_t start = cdp::detail::gpu_clock();
  while (cdp::detail::load_fresh(gate) == 0 && cdp::detail::gpu_clock() - start < 5'000'000'000) {
    __nanosleep(1000);
  }
  spin(2 * cdp::detail::poll_interval_ns);
}

struct stalling_root {
  const unsigned* gate;
  unsigned* marks;
  stall where;
  __device__ void operator()(cdp::context ctx) const {
    if (where == stall::before_call) stall_at(gate);
    ctx.spawn_blocks<1>(1, [root = *this](std::size_t) {
      if (root.where == stall::in_blocks) stall_at(root.gate);
      ++root.marks[0];
    });
    if (where == stall::after_call) stall_at(gate);
    ctx.then([marks = marks] { ++marks[1]; });
  }
};

struct slow_blocks {
  count_t* value;
  __device__ void operator()(cdp::context ctx) const {
    ctx.spawn_blocks<1>(1, [value = value](std::size_t) {
      spin(1'000'000);
      *value = *value * 10 + 1;
    });
    ctx.then([value = value] { *value = *value * 10 + 2; });
  }
};

}  // namespace

TEST_CASE_METHOD(with_root, "a root step's blocks come after it, and before its continuation") {
  const auto [also, sum, launches, forks] = GENERATE(table<beside, unsigned, unsigned, unsigned>({
      {beside::nothing, 1000, 1, 1},
      {beside::same_call, 2000, 1, 2},
      {beside::other_blocks, 2500, 2, 2},
      {beside::body, 1100, 1, 2},
      {beside::scratch, 1000, 1, 1},
  }));
  cdp::executor gpu(fitted());
  gpu.run(root(also));
  gpu.wait();
  sums.require_all(sum);
  CHECK(gpu.statistics().waves == 2);
  CHECK(gpu.statistics().launches == launches);
  CHECK(gpu.statistics().items == (forks + 1ULL) * blocks);
  require_usable(gpu);
}

TEST_CASE_METHOD(with_gpu, "a root step's blocks may have a body of any size") {
  const device_array<unsigned> sums(3);
  const device_array<unsigned> late(1);
  gpu.run(fork_wide_body<56>{sums.data(), late.data()});
  gpu.run(fork_wide_body<60>{sums.data(), late.data()});
  gpu.wait();
  sums.require_all(116);
}

TEST_CASE_METHOD(with_root, "a root step's blocks do not start after a fault") {
  cdp::executor gpu(fitted());
  gpu.run(root(beside::fault));
  // If the fault has arrived, it is the second run that throws it.
  CHECK(error_of([&] {
          gpu.run(root());
          gpu.wait();
        }).user_code() == 3);
  sums.require_all(0);
  require_usable(gpu);
}

TEST_CASE_METHOD(with_root, "a root step's blocks count towards max_waves") {
  cdp::executor_options options;
  options.max_waves = GENERATE(0, 1);
  cdp::executor gpu(fitted(options));
  gpu.run(root());
  const cdp::error fault = cdp::testing::require_fault(gpu);
  CHECK(fault.kind() == error_kind::too_many_waves);
  sums.require_all(options.max_waves == 0U ? 0 : 10);
  if (options.max_waves == 0U) line.require_all(fault.line());
}

TEST_CASE_METHOD(with_gpu, "a cancel stops what follows a root step or its blocks") {
  const stall where = GENERATE(stall::before_call, stall::after_call, stall::in_blocks);
  cdp::detail::owned_pinned_memory pinned;
  cdp::check(cudaHostAlloc(pinned.out(), sizeof(unsigned), cudaHostAllocMapped));
  auto* gate = static_cast<unsigned*>(pinned.get());
  *gate = 0;
  const device_array<unsigned> marks(2);
  gpu.run(stalling_root{gate, marks.data(), where});
  CHECK_FALSE(gpu.wait_for(std::chrono::milliseconds(20)));
  gpu.cancel();
  *static_cast<volatile unsigned*>(gate) = 1;
  require_fault(gpu, error_kind::cancelled, "the run was cancelled");
  if (where != stall::in_blocks) CHECK(marks.read()[0] == 0);
  CHECK(marks.read()[1] == 0);
}

TEST_CASE_METHOD(with_gpu, "the crew and the next run wait for a root step's blocks") {
  const device_array<count_t> value(1);
  gpu.run(slow_blocks{value.data()});
  gpu.run(slow_blocks{value.data()});
  gpu.wait();
  value.require_all(1212);
}

#if !defined(CDP_SIMULATED)
TEST_CASE_METHOD(with_graphs, "in a graph too, the crew waits for a root step's blocks") {
  const device_array<count_t> value(1);
  const captured graph(
      [&](cudaStream_t capture) { gpu.on(capture).run(slow_blocks{value.data()}); });
  graph.replay(stream);
  graph.replay(stream);
  gpu.wait();
  value.require_all(1212);
}
#endif
