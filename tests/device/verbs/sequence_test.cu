// `sequence` and `with_stream`: the two forks that order their own parts.
#include "../fixture.cuh"

namespace {

/// A step whose digit arrives late, through continuations of its own.
struct slow_step {
  count_t* value;
  unsigned digit;
  __device__ void operator()(cdp::context ctx) const {
    ctx.spawn(1, slow_update{value, digit, 8 - digit});
  }
};

__device__ void append_two(cdp::context ctx, count_t* value, unsigned first) {
  ctx.sequence(slow_step{value, first}, [=] { *value = *value * 10 + first + 1; });
}

__global__ void append_digit(count_t* value, unsigned digit) {
  const count_t before = *value;
  __nanosleep(2000);
  *value = before * 10 + digit;
}

}  // namespace

TEST_CASE_METHOD(in_both_modes, "each of eight steps waits for all the work of the one before") {
  const device_array<count_t> value(1);
  gpu.run([out = value.data()] __device__(cdp::context ctx) {
    const auto step = [out](unsigned digit) { return slow_step{out, digit}; };
    ctx.sequence(step(1), step(2), step(3), step(4), step(5), step(6), step(7), step(8));
  });
  gpu.wait();
  value.require_all(12345678);
}

TEST_CASE_METHOD(in_both_modes, "a caller's continuation waits for a helper's sequence") {
  const device_array<count_t> values(sized(50, 5));
  gpu.run(sized(50, 5), [all = values.data()] __device__(cdp::context ctx, std::size_t i) {
    count_t* out = all + i;
    ctx.sequence([out](cdp::context inner) { append_two(inner, out, 1); },
                 [out](cdp::context inner) { append_two(inner, out, 3); });
    ctx.then([out] { *out = *out * 10 + 5; });
  });
  gpu.wait();
  values.require_all(12345);
}

TEST_CASE_METHOD(gpu_required, "a sequence's fault names the place that follows its last step") {
  cdp::executor_options options;
  options.max_waves = 1;
  cdp::executor gpu(options);
  gpu.run([] __device__(cdp::context ctx) {
    ctx.sequence([] {}, [] {}, cdp::source_location{"caller.cu", 12});
  });
  CHECK_THAT(cdp::testing::require_fault(gpu).what(),
             Catch::Matchers::StartsWith("sequence at caller.cu:12 "));
}

TEST_CASE_METHOD(with_gpu, "a sequence of eight steps may be given a place too") {
  const device_array<count_t> value(1);
  gpu.run([out = value.data()] __device__(cdp::context ctx) {
    const slow_step step{out, 7};
    ctx.sequence(step, step, step, step, step, step, step, step, cdp::source_location::current());
  });
  gpu.wait();
  value.require_all(77777777);
}

TEST_CASE_METHOD(in_both_modes,
                 "each with_stream is ordered within and ends before a continuation") {
  const std::size_t callers = sized(1000, 20);
  const device_array<count_t> values(2 * callers, 9);
  gpu.run(callers, [all = values.data()] __device__(cdp::context ctx, std::size_t i) {
    count_t* own = all + 2 * i;
    ctx.with_stream([own](cudaStream_t stream) {
      const cudaError_t status = cudaMemsetAsync(own, 0, sizeof *own, stream);
      if (status != cudaSuccess) return status;
      for (unsigned k = 1; k <= 12; ++k) RAW_LAUNCH(append_digit, 1, 1, 0, stream)(own, k % 10);
      return cudaMemcpyAsync(own + 1, own, sizeof *own, cudaMemcpyDeviceToDevice, stream);
    });
    ctx.then([own] { own[0] = own[1]++ + 1; });
  });
  gpu.wait();
  values.require_all(123456789013);
}
