// The simulator itself: that it is hostile, replays a seed, and stops on what a GPU would hide.
#include <set>

#include "../device/fixture.cuh"

namespace {

__global__ void log_blocks(unsigned* log) {
  log[1 + atomicAdd(log, 1U)] = blockIdx.x * 32 + threadIdx.x;
}

__global__ void note_company(unsigned* masks) { masks[threadIdx.x] = __activemask(); }

__global__ void set_flag(unsigned* flag) { atomicExch(flag, 1U); }

__global__ void look_for_child(unsigned* flag, unsigned* seen) {
  RAW_LAUNCH(set_flag, 1, 1)(flag);
  for (int look = 0; look < 100000 && *seen == 0; ++look) *seen = atomicAdd(flag, 0U);
}

__global__ void pass_message(unsigned* words, bool fences) {
  if (threadIdx.x == 0) {
    words[1] = 7;
    if (fences) __threadfence();
    atomicExch(words, 1U);
  } else if (threadIdx.x == 32) {
    while (atomicAdd(words, 0U) == 0) __nanosleep(1);
    __threadfence();
    words[2] = words[1];
  }
}

__global__ void wait_apart() { threadIdx.x == 0 ? __syncwarp() : __syncthreads(); }

__global__ void wait_for_all_blocks(unsigned* arrived) {
  atomicAdd(arrived, 1U);
  while (cdp::detail::load_fresh(arrived) != gridDim.x) __nanosleep(100);
}

__global__ void launch_many(unsigned* flag) {
  for (int i = 0; i < 3000; ++i) RAW_LAUNCH(set_flag, 1, 1, 0, cudaStreamTailLaunch)(flag);
}

std::vector<unsigned> order_of_threads(std::uint64_t seed) {
  sim::start_from_seed(seed);
  const device_array<unsigned> log(1 + 8 * 32);
  RAW_LAUNCH(log_blocks, 8, 32)(log.data());
  return log.read();
}

}  // namespace

TEST_CASE("a seed replays exactly and another does not") {
  const std::vector<unsigned> first = order_of_threads(5);
  CHECK(order_of_threads(6) != first);
  CHECK(order_of_threads(5) == first);
}

TEST_CASE("lanes part at times") {
  std::set<bool> were_whole;
  for (int launch = 0; launch < 100; ++launch) {
    const device_array<unsigned> masks(32);
    RAW_LAUNCH(note_company, 1, 32)(masks.data());
    were_whole.insert(masks.read()[0] == ~0U);
  }
  CHECK(were_whole.size() == 2);
}

TEST_CASE("a child starts before its parent ends only at times") {
  std::set<unsigned> outcomes;
  for (int launch = 0; launch < 40; ++launch) {
    const device_array<unsigned> words(2);
    RAW_LAUNCH(look_for_child, 1, 1)(words.data(), words.data() + 1);
    outcomes.insert(words.read()[1]);
  }
  CHECK(outcomes.size() == 2);
}

TEST_CASE("fences on both sides order a message") {
  const device_array<unsigned> words(3);
  RAW_LAUNCH(pass_message, 1, 64)(words.data(), true);
  words.require_equals({1, 7, 7});
}

TEST_CASE_METHOD(in_both_modes, "an executor keeps to its share of the launch pool") {
  const device_array<unsigned> flags(1000);
  gpu.run(1000, [all = flags.data()](cdp::context ctx, std::size_t i) {
    ctx.launch(set_flag, {1, 1}, all + i);
  });
  gpu.wait();
  flags.require_all(1);
  CHECK(sim::most_pending_launches() <= cdp::detail::executor_pool_slots);
}

// Each of these ends the process, and CMakeLists.txt has the report that it must give.

TEST_CASE("a missing fence is reported", "[.race]") {
  const device_array<unsigned> words(3);
  RAW_LAUNCH(pass_message, 1, 64)(words.data(), false);
  cudaDeviceSynchronize();
}

TEST_CASE("a deadlock is reported", "[.deadlock]") {
  RAW_LAUNCH(wait_apart, 1, 32)();
  cudaDeviceSynchronize();
}

TEST_CASE("blocks that need each other resident are reported", "[.livelock]") {
  const device_array<unsigned> arrived(1);
  RAW_LAUNCH(wait_for_all_blocks, 10, 1)(arrived.data());
  cudaDeviceSynchronize();
}

TEST_CASE("an overflow of the launch pool is reported", "[.overflow]") {
  const device_array<unsigned> flag(1);
  RAW_LAUNCH(launch_many, 1, 1)(flag.data());
  cudaDeviceSynchronize();
}
