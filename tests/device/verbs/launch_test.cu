#include "../fixture.cuh"

namespace {

__global__ void add_one(unsigned* mark) { atomicAdd(mark, 1U); }

struct alignas(16) wide_argument {
  double values[40];
};

__global__ void take_arguments(char small, double* out, short medium, wide_argument wide,
                               float last, char odd) {
  out[0] = small;
  out[1] = medium;
  out[2] = wide.values[0] + wide.values[39];
  out[3] = last;
  out[4] = odd;
}

__device__ unsigned calls_without_arguments;
__global__ void take_nothing() { ++calls_without_arguments; }

/// With a pointer, the 4096 bytes that a child may take. Its record fills more than half a page.
struct largest_argument {
  unsigned words[1022];
};

__global__ void add_ends(unsigned* out, largest_argument largest) {
  *out = largest.words[0] + largest.words[1021];
}

/// The same beside a context.
struct largest_with_context {
  unsigned words[1016];
};

__global__ void join_last_word(cdp::context ctx, unsigned* out, largest_with_context largest) {
  ctx.then([out, last = largest.words[1015]] { *out = last; });
}

__constant__ unsigned constant_word = 77;
__global__ void copy_word(unsigned* to, const unsigned* from) { *to = *from; }

/// Reverses each block's numbers through dynamic shared memory.
__global__ void reverse_blocks(unsigned* out) {
  unsigned* numbers = dynamic_shared();
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned first = ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) * threads;
  numbers[thread] = first + thread;
  __syncthreads();
  out[first + thread] = numbers[threads - 1 - thread];
}

__global__ void count_descendants(cdp::context ctx, unsigned* counts, unsigned node,
                                  unsigned nodes) {
  const unsigned child = 2 * node + 1 + threadIdx.x;
  if (child >= nodes) return;
  ctx.launch(count_descendants, {1, 2}, counts, child, nodes);
  ctx.then([=] { atomicAdd(&counts[node], counts[child] + 1); });
}

__global__ void relaunch(cdp::context ctx, unsigned* turns, unsigned last) {
  if (++*turns < last) ctx.then_launch(relaunch, {1, 1}, turns, last);
}

__global__ void add_one_to_each(unsigned* marks, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) marks[i] += 1;
}

}  // namespace

TEST_CASE_METHOD(with_gpu, "a million launches all run in the default launch pool") {
  const std::size_t count = sized(1000000, 1000);
  const device_array<unsigned> marks(count);
  gpu.run(count, [first = marks.data()]
          __device__(cdp::context ctx, std::size_t i) { ctx.launch(add_one, {1, 1}, first + i); });
  gpu.wait();
  marks.require_all(1);
  CHECK(gpu.statistics().launches == count);
  CHECK(gpu.statistics().waves == 1);
  std::size_t pool = 0;
  cdp::check(cudaDeviceGetLimit(&pool, cudaLimitDevRuntimePendingLaunchCount));
  CHECK(pool == 2048);
}

TEST_CASE_METHOD(with_gpu, "arguments convert to the child's parameters and keep their alignment") {
  const device_array<double> out(5);
  gpu.run([to = out.data()] __device__(cdp::context ctx) {
    wide_argument wide{};
    wide.values[0] = 0.5;
    wide.values[39] = 100;
    ctx.launch(take_arguments, {1, 1}, 'a', to, short{-300}, wide, 7, 'z');
    ctx.then_launch(take_nothing, {1, 1});
  });
  gpu.wait();
  out.require_equals({'a', -300, 100.5, 7, 'z'});
  unsigned calls = 0;
  cdp::check(cudaMemcpyFromSymbol(&calls, calls_without_arguments, sizeof calls));
  CHECK(calls == 1);
}

TEST_CASE_METHOD(with_gpu, "the largest parameters arrive whole") {
  const device_array<unsigned> out(300);
  gpu.run(300, [to = out.data()] __device__(cdp::context ctx, std::size_t i) {
    largest_argument largest{};
    largest.words[0] = i;
    largest.words[1021] = 1000 * i + 1;
    ctx.launch(add_ends, {1, 1}, to + i, largest);
  });
  gpu.wait();
  std::vector<unsigned> expected(300);
  for (unsigned i = 0; i < expected.size(); ++i) expected[i] = 1001 * i + 1;
  out.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu, "a context takes 24 bytes of a child's parameters") {
  const device_array<unsigned> out(1);
  gpu.run([to = out.data()] __device__(cdp::context ctx) {
    largest_with_context largest{};
    largest.words[1015] = 7;
    ctx.launch(join_last_word, {1, 1}, to, largest);
  });
  gpu.wait();
  out.require_all(7);
}

TEST_CASE_METHOD(with_gpu, "a child can be given constant memory") {
  const device_array<unsigned> out(1);
  gpu.run([to = out.data()]
          __device__(cdp::context ctx) { ctx.launch(copy_word, {1, 1}, to, &constant_word); });
  gpu.wait();
  out.require_all(77);
}

TEST_CASE_METHOD(with_gpu, "a child has three dimensions and dynamic shared memory") {
  constexpr unsigned threads = 4 * 5 * 6;
  constexpr unsigned total = 2 * 3 * 4 * threads;
  const device_array<unsigned> out(total);
  gpu.run([to = out.data()] __device__(cdp::context ctx) {
    ctx.launch(reverse_blocks, {dim3(2, 3, 4), dim3(4, 5, 6), threads * sizeof(unsigned)}, to);
  });
  gpu.wait();
  std::vector<unsigned> expected(total);
  for (unsigned i = 0; i < total; ++i) {
    expected[i] = i / threads * threads + threads - 1 - i % threads;
  }
  out.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu,
                 "a child has more than 48 KiB of shared memory once the host allows it") {
  constexpr int bytes = 60 << 10;
  cdp::check(
      cudaFuncSetAttribute(reverse_blocks, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  const device_array<unsigned> out(3);
  gpu.run([to = out.data()]
          __device__(cdp::context ctx) { ctx.launch(reverse_blocks, {1, 3, bytes}, to); });
  gpu.wait();
  out.require_equals({2, 1, 0});
}

TEST_CASE_METHOD(with_gpu, "children that take a context fork and join") {
  const unsigned nodes = sized(8191, 511);
  const device_array<unsigned> counts(nodes);
  gpu.run_kernel(count_descendants, {1, 2}, counts.data(), 0U, nodes);
  gpu.wait();
  std::vector<unsigned> expected(nodes);
  for (unsigned node = nodes - 1; node > 0; --node) expected[(node - 1) / 2] += expected[node] + 1;
  counts.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu, "a loop of then_launch outlasts the launch pool in constant workspace") {
  const unsigned last = sized(50000, 200);
  cdp::executor small = executor_with(256 << 10);
  const device_array<unsigned> turns(1);
  small.run_kernel(relaunch, {1, 1}, turns.data(), last);
  small.wait();
  turns.require_all(last);
}

TEST_CASE_METHOD(with_gpu, "cover launches a thread for each item and nothing for none") {
  const device_array<unsigned> marks(1025);
  gpu.run([first = marks.data()] __device__(cdp::context ctx) {
    ctx.launch(add_one_to_each, cdp::cover(0, 256), first, 1025);
    ctx.then_launch(add_one_to_each, cdp::cover(1025, 256), first, 1025);
  });
  gpu.wait();
  marks.require_all(1);
  CHECK(gpu.statistics().launches == 1);
}
