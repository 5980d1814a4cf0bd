// The crew beside other work that wants the same multiprocessors.
#include <chrono>
#include <thread>

#include "../programs/programs.cuh"
#include "phases.cuh"

using namespace std::chrono_literals;
using phases::phase;

namespace {

constexpr auto patience = 20s;

int attribute(cudaDeviceAttr which) {
  int value = 0;
  cdp::check(cudaDeviceGetAttribute(&value, which, cdp::detail::current_device()));
  return value;
}

/// Lets a block of `kernel` have all of a multiprocessor's shared memory, and says how much that
/// is.
template <class Kernel>
unsigned all_shared_for(Kernel* kernel) {
  const int bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  cdp::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  return bytes;
}

struct squatters {
  unsigned arrived;
  unsigned may_leave;
  unsigned gave_up;
};

__global__ void squat(volatile squatters* all, count_t longest_ns) {
  atomicAdd_system(const_cast<unsigned*>(&all->arrived), 1U);
  const count_t start = cdp::detail::gpu_clock();
  while (all->may_leave == 0) {
    __nanosleep(100000);
    if (cdp::detail::gpu_clock() - start > longest_ns) {
      all->gave_up = 1;
      return;
    }
  }
}

/// Holds all the shared memory of all multiprocessors but one.
class squatting {
 public:
  squatting() {
    shared_[0] = {};
    const unsigned bytes = all_shared_for(squat);
    squat<<<held_, 1, bytes, stream_.get()>>>(&all(), std::chrono::nanoseconds(patience).count());
    cdp::check(cudaGetLastError());
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (all().arrived != held_ && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::yield();
    }
  }

  /// Whether all were there until now. With a CHECK in a member function, nvcc 13.0 can hang.
  bool send_away() {
    all().may_leave = 1;
    cdp::check(cudaStreamSynchronize(stream_.get()));
    return shared_[0].arrived == held_ && shared_[0].gave_up == 0;
  }

 private:
  volatile squatters& all() { return shared_[0]; }

  cdp::pinned_buffer<squatters> shared_{1};
  test_stream stream_;
  unsigned held_ = attribute(cudaDevAttrMultiProcessorCount) - 1;
};

/// With 1024 threads, it takes all of a multiprocessor's registers.
__global__ void __launch_bounds__(1024) greedy(unsigned* blocks, unsigned zero) {
  constexpr unsigned values = 52;
  unsigned held[values];
  for (unsigned k = 0; k < values; ++k) held[k] = blocks[k * zero + 1];
  for (unsigned round = 0; round <= zero; ++round) {
    for (unsigned k = 0; k < values; ++k) held[k] = held[k] * 31 + held[(k + 17) % values];
  }
  unsigned sum = 0;
  for (const unsigned value : held) sum += value;
  if (threadIdx.x == 0) atomicAdd(blocks, 1 + sum);
}

/// Waves of the whole crew, and between them a grid of `greedy`.
struct between_children {
  unsigned* blocks;
  unsigned grid;
  unsigned shared_bytes;
  unsigned rounds;

  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    if (i != 0 || rounds == 0) return;
    ctx.launch(greedy, {grid, 1024, shared_bytes}, blocks, 0U);
    ctx.then(50000, between_children{blocks, grid, shared_bytes, rounds - 1});
  }
};

}  // namespace

TEST_CASE_METHOD(with_gpu, "loops end while another kernel holds all but one multiprocessor",
                 "[.alone]") {
  const device_array<count_t> items(1);
  // Loading a kernel waits for those that are running.
  count_t expected = phases::start(gpu, {items.data(), phase::kernel, 1});
  for (const phase each : phases::all) expected += phases::start(gpu, {items.data(), each, 2});
  gpu.wait();

  squatting others;
  for (const phase each :
       {phase::lone, phase::leader, phase::posted, phase::queued, phase::turns}) {
    expected += phases::start(gpu, {items.data(), each, 5});
  }
  gpu.wait();
  // CUDA may start no child at all until they have left.
  for (const phase each : phases::all) expected += phases::start(gpu, {items.data(), each, 5});
  std::this_thread::sleep_for(50ms);
  CHECK(others.send_away());
  gpu.wait();
  items.require_all(expected);
}

TEST_CASE_METHOD(with_gpu, "a program ends while another kernel holds all but one multiprocessor",
                 "[.alone]") {
  const std::size_t count = sized(3000000, 1000);
  const device_array<count_t> values(count);
  cdp::pinned_buffer<count_t> total(1);
  total[0] = 0;
  const sum_of_turns program{values.data(), total.data(), count, 2};
  gpu.run_program(program);  // Loading a kernel waits for those that are running.
  gpu.wait();

  // Its run cannot end before its unstarted children do, but the program can.
  squatting others;
  gpu.run_program(program);
  const volatile count_t& seen = total[0];
  const auto deadline = std::chrono::steady_clock::now() + patience / 2;
  while (seen != 2 * program.expected() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::yield();
  }
  CHECK(count_t{seen} == 2 * program.expected());
  CHECK(others.send_away());
  gpu.wait();
}

TEST_CASE_METHOD(gpu_required, "sixteen executors run loops of every phase at once") {
  const device_array<count_t> items(16);
  std::vector<count_t> expected(16);
  std::vector<cdp::executor> executors;
  executors.reserve(expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    executors.push_back(executor_with(8 * mebibyte));
  }
  for (std::size_t turn = 0; turn < std::size(phases::all); ++turn) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const phase kind = phases::all[(turn + i / 4) % std::size(phases::all)];
      const auto rounds = static_cast<unsigned>(kind == phase::launched ? 2 : sized(300, 3));
      expected[i] += phases::start(executors[i], {items.data() + i, kind, rounds});
    }
  }
  for (cdp::executor& gpu : executors) gpu.wait();
  items.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu, "a child may need all of every multiprocessor") {
  const unsigned shared_bytes = GENERATE(false, true) ? all_shared_for(greedy) : 0;
  const unsigned grid = 2 * attribute(cudaDevAttrMultiProcessorCount);
  const auto rounds = static_cast<unsigned>(sized(100, 2));
  cudaFuncAttributes needs{};
  cdp::check(cudaFuncGetAttributes(&needs, greedy));
  REQUIRE(needs.numRegs > 56);
  const device_array<unsigned> blocks(2);
  gpu.run(1, between_children{blocks.data(), grid, shared_bytes, rounds});
  gpu.wait();
  blocks.require_equals({rounds * grid, 0});
}

TEST_CASE_METHOD(with_gpu, "a kernel that needs whole multiprocessors runs beside a long loop",
                 "[.alone]") {
  const unsigned shared_bytes = GENERATE(false, true) ? all_shared_for(greedy) : 0;
  const phase kind = GENERATE(phase::lone, phase::posted, phase::turns);
  const bool is_program = kind == phase::posted && GENERATE(false, true);
  CAPTURE(shared_bytes, kind, is_program);
  const unsigned grid = 2 * attribute(cudaDevAttrMultiProcessorCount);
  const device_array<unsigned> blocks(2);
  const device_array<count_t> items(1);
  const device_array<count_t> values(50000);
  const test_stream beside;
  const auto run_greedy = [&] {
    greedy<<<grid, 1024, shared_bytes, beside.get()>>>(blocks.data(), 0);
    cdp::check(cudaStreamSynchronize(beside.get()));
  };
  run_greedy();  // Loading a kernel waits for those that are running.

  if (is_program) {
    gpu.run_program(sum_of_turns{values.data(), items.data(), 50000, 2000000});
  } else {
    phases::start(gpu, {items.data(), kind, 3000000});
  }
  CHECK_FALSE(gpu.wait_for(10ms));
  run_greedy();
  gpu.cancel();
  // So the loop had not ended.
  require_fault(gpu, cdp::error_kind::cancelled, "the run was cancelled");
  blocks.require_equals({2 * grid, 0});
}
