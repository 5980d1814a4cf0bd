// cdp::synchronize, in raw kernels with no executor.
#include <unistd.h>

#include <cdp/synchronize.cuh>
#include <cstdio>

#include "../fixture.cuh"

namespace {

struct waits : gpu_required {
  waits() {
    start_children(true);
    ration_blocks(20, 1);
  }
};

void finish() {
  cdp::check(cudaGetLastError());
  cdp::check(cudaDeviceSynchronize());
}

/// It dawdles, so that a wait that ends early misses it.
__global__ void add_slowly(unsigned* values, count_t nanoseconds) {
  spin(is_simulated ? 0 : nanoseconds);
  values[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

__global__ void wait_in_rounds(unsigned* values, unsigned rounds, unsigned* wrong) {
  for (unsigned round = 1; round <= rounds; ++round) {
    RAW_LAUNCH(add_slowly, 2, 32)(values, round < 10 ? 50000 : 0);
    if (cdp::synchronize() != cudaSuccess || values[63] != round) *wrong += 1;
  }
}

/// Every seventh thread has a child, and all wait, in two places.
__global__ void all_wait(unsigned* values, unsigned* seen) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i % 7 == 0) {
    RAW_LAUNCH(add_slowly, 1, 1)(values + i, 20000);
    cdp::synchronize();
    seen[i] = values[i];
  }
  __syncthreads();
  cdp::synchronize();
  seen[i] += values[i];
}

__global__ void wait_for_own_streams(unsigned* values, unsigned* seen) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  cudaStream_t stream = nullptr;
  if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess) return;
  for (int round = 0; round < 3; ++round) {
    RAW_LAUNCH(add_slowly, 1, 1, 0, stream)(values + i, 20000);
    cdp::synchronize(stream);
    seen[i] += values[i];
  }
  cudaStreamDestroy(stream);
}

__global__ void leave_descendants(unsigned* values) {
  RAW_LAUNCH(add_slowly, 1, 1, 0, cudaStreamFireAndForget)(values, 200000);
  RAW_LAUNCH(add_slowly, 1, 1, 0, cudaStreamTailLaunch)(values, 200000);
}

__global__ void wait_for_descendants(unsigned* values) {
  RAW_LAUNCH(leave_descendants, 1, 1)(values);
  cdp::synchronize();
  values[1] = values[0];
}

// NOLINTNEXTLINE(misc-no-recursion)
__global__ void wait_at_each_depth(unsigned* counts, unsigned depth) {
  if (depth == 0) return;
  RAW_LAUNCH(wait_at_each_depth, 1, 1)(counts + 1, depth - 1);
  cdp::synchronize();
  counts[0] = counts[1] + 1;
}

}  // namespace

TEST_CASE_METHOD(waits, "a parent sees its child's writes, round after round", "[blocking]") {
  const auto rounds = static_cast<unsigned>(sized(100000, 20));
  const device_array<unsigned> values(64);
  const device_array<unsigned> wrong(1);
  RAW_LAUNCH(wait_in_rounds, 1, 1)(values.data(), rounds, wrong.data());
  finish();
  values.require_all(rounds);
  wrong.require_all(0);
}

TEST_CASE_METHOD(waits, "every thread of many blocks may wait") {
  const auto blocks = static_cast<unsigned>(sized(36, 3));
  const unsigned threads = is_simulated ? 70 : 256;
  const device_array<unsigned> values(std::size_t{blocks} * threads);
  const device_array<unsigned> seen(std::size_t{blocks} * threads);
  RAW_LAUNCH(all_wait, blocks, threads)(values.data(), seen.data());
  finish();
  std::vector<unsigned> expected(std::size_t{blocks} * threads);
  for (std::size_t i = 0; i < expected.size(); i += 7) expected[i] = 2;
  seen.require_equals(expected);
}

TEST_CASE_METHOD(waits, "threads wait for named streams of their own") {
  const auto blocks = static_cast<unsigned>(sized(10, 1));
  const device_array<unsigned> values(std::size_t{blocks} * 40);
  const device_array<unsigned> seen(std::size_t{blocks} * 40);
  RAW_LAUNCH(wait_for_own_streams, blocks, 40)(values.data(), seen.data());
  finish();
  seen.require_all(1 + 2 + 3);
}

TEST_CASE_METHOD(waits, "a wait includes grandchildren and their tails") {
  const device_array<unsigned> values(2);
  RAW_LAUNCH(wait_for_descendants, 1, 1)(values.data());
  finish();
  values.require_all(2);
}

TEST_CASE_METHOD(waits, "parents wait at each of 16 depths") {
  const device_array<unsigned> counts(17);
  RAW_LAUNCH(wait_at_each_depth, 1, 1)(counts.data(), 16);
  finish();
  CHECK(counts.read()[0] == 16);
}

#if !defined(CDP_SIMULATED)
namespace {

constexpr double short_deadline = 0.3;

__global__ void use_shared(unsigned* values) {
  dynamic_shared()[0] = 1;
  atomicAdd(values, dynamic_shared()[0]);
}

/// No child is launched until all parents are resident.
__global__ void crowd(unsigned* values, unsigned child_threads, unsigned child_shared_bytes) {
  if (threadIdx.x == 0) {
    spin(2000000);
    use_shared<<<1, child_threads, child_shared_bytes>>>(values);
    cdp::synchronize(nullptr, short_deadline);
  }
  __syncthreads();
}

__global__ void misuse(unsigned* values, bool is_refused) {
  add_slowly<<<1, is_refused ? 2048 : 1>>>(values, 0);
  cdp::synchronize(is_refused ? nullptr : cudaStreamTailLaunch);
}

unsigned multiprocessors() {
  int count = 0;
  cdp::check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

/// Requires that `launch(values)` prints `words` once, with its place, and traps in good time.
template <class Launch>
void require_loud_end(const Launch& launch, const std::string& words) {
  cdp::testing::in_own_process(
      [&] {
        const device_array<unsigned> values(1);
        std::FILE* printed = std::tmpfile();
        std::fflush(stdout);
        const int output = dup(STDOUT_FILENO);
        dup2(fileno(printed), STDOUT_FILENO);
        launch(values.data());
        const cudaError_t status = cudaDeviceSynchronize();
        std::fflush(stdout);
        dup2(output, STDOUT_FILENO);

        std::string text(4096, '\0');
        text.resize(pread(fileno(printed), text.data(), text.size(), 0));
        CHECK(status == cudaErrorLaunchFailure);
        CHECK_THAT(text,
                   Catch::Matchers::Matches(
                       "cdpkit: synchronize at .*synchronize_test.cu:[0-9]+: .*" + words + ".*\n"));
      },
      std::chrono::seconds(20));
}

}  // namespace

TEST_CASE_METHOD(waits, "a parent on all multiprocessors but one may wait for any child",
                 "[.alone]") {
  const device_array<unsigned> values(1);
  crowd<<<multiprocessors() - 1, 32>>>(values.data(), 1, 40000);
  finish();
  values.require_all(multiprocessors() - 1);
}

TEST_CASE_METHOD(waits, "a GPU full of waiting parents ends in a message", "[.alone]") {
  require_loud_end([](unsigned* values) { crowd<<<8 * multiprocessors(), 256>>>(values, 1024, 4); },
                   "had not ended after 0.3 s.*launch fewer blocks");
}

TEST_CASE_METHOD(waits, "so does a parent on each multiprocessor whose child needs shared memory",
                 "[.alone]") {
  require_loud_end([](unsigned* values) { crowd<<<multiprocessors(), 32>>>(values, 1, 40000); },
                   "had not ended after 0.3 s.*launch fewer blocks");
}

TEST_CASE_METHOD(waits, "a wait after a refused launch ends in a message") {
  require_loud_end([](unsigned* values) { misuse<<<2, 1>>>(values, true); },
                   "refused.*cudaErrorInvalid.*Check its shape");
}

TEST_CASE_METHOD(waits, "a wait for the tail stream ends in a message") {
  require_loud_end([](unsigned* values) { misuse<<<1, 1>>>(values, false); }, "tail or the fire");
}
#endif
