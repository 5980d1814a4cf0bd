// A child's arguments: aligned ones, null ones, and those in a parent's own parameters.
#include <utility>

#include "../fixture.cuh"

using cdp::error_kind;

namespace {

template <std::size_t Alignment>
struct alignas(Alignment) aligned {
  byte bytes[Alignment];

  __host__ __device__ static aligned counting_from(unsigned first) {
    aligned made{};
    for (unsigned i = 0; i < Alignment; ++i) made.bytes[i] = first + i;
    return made;
  }
};

constexpr std::size_t record_bytes = 256;

template <class... Values>
__device__ void record(byte* out, const Values&... values) {
  ((memcpy(out, &values, sizeof values), out += sizeof values), ...);
}

template <class A, class B, class C>
__global__ void plain_child(A a, B b, C c, byte* out) {
  record(out, a, b, c);
}

template <class A, class B, class C>
__global__ void context_child(cdp::context /*ctx*/, A a, B b, C c, byte* out) {
  record(out, a, b, c);
}

template <class A, class B, class C>
struct launch_both {
  byte* out;
  __device__ void operator()(cdp::context ctx) const {
    const A a = A::counting_from(1);
    const B b = B::counting_from(50);
    const C c = C::counting_from(100);
    ctx.launch(plain_child<A, B, C>, {1, 1}, a, b, c, out);
    ctx.then_launch(context_child<A, B, C>, {1, 1}, a, b, c, out + record_bytes);
  }
};

template <class A, class B, class C>
void check_against_host(cdp::executor& gpu) {
  CAPTURE(alignof(A), alignof(B), alignof(C));
  const auto kernel = plain_child<A, B, C>;
  const device_array<byte> from_host(2 * record_bytes);
  for (byte* out : {from_host.data(), from_host.data() + record_bytes}) {
    RAW_LAUNCH(kernel, 1, 1)(A::counting_from(1), B::counting_from(50), C::counting_from(100), out);
  }
  const device_array<byte> from_device(2 * record_bytes);
  gpu.run(launch_both<A, B, C>{from_device.data()});
  gpu.wait();
  CHECK(from_host.read()[alignof(A) + alignof(B)] == 100);
  from_device.require_equals(from_host.read());
}

template <std::size_t... Powers>
void check_each_position(cdp::executor& gpu, std::index_sequence<Powers...> /*powers*/) {
  (check_against_host<aligned<1 << Powers>, aligned<1>, aligned<4>>(gpu), ...);
  (check_against_host<aligned<1>, aligned<1 << Powers>, aligned<4>>(gpu), ...);
  (check_against_host<aligned<4>, aligned<1>, aligned<1 << Powers>>(gpu), ...);
}

using line = aligned<128>;

struct aligned_body {
  line value;
  byte* out;
  __device__ void operator()(cdp::context /*ctx*/, std::size_t i) const {
    if (i == 0) record(out, value);
  }
};

__global__ void add_weight(int* out, const int* weight) { *out += weight == nullptr ? 1 : *weight; }

__global__ void pass_optional(cdp::context ctx, int* out, int* weight, int way) {
  int on_stack = way;
  if (way == 0) ctx.launch(add_weight, {1, 1}, out, nullptr);
  if (way == 1) ctx.then_launch(add_weight, {1, 1}, out, cdp::nullable(weight));
  if (way == 2) ctx.launch(add_weight, {1, 1}, out, weight);
  if (way == 3) ctx.launch(add_weight, {1, 1}, out, cdp::nullable(&on_stack));
}

struct table {
  int words[800];
};

__global__ void use_parameter(cdp::context ctx, const __grid_constant__ table given, int* out,
                              int way) {
  if (way == 0) ctx.stage(out, given.words, sizeof given);
  if (way == 1) ctx.stage_2d(out, 32, given.words, 32, 32, sizeof given / 32);
  if (way == 2) ctx.launch(add_weight, {1, 1}, out, given.words);
  if (way == 3) ctx.then([out, at = given.words] { *out = *at; });
}

}  // namespace

TEST_CASE_METHOD(with_gpu, "an argument of any alignment arrives as it does from the host") {
  check_each_position(gpu, std::make_index_sequence<8>{});
  check_against_host<aligned<32>, aligned<128>, aligned<64>>(gpu);
}

TEST_CASE_METHOD(in_both_modes, "an aligned body, input or fill arrives whole") {
  const line value = line::counting_from(1);
  const device_array<byte> out(5 * sizeof value);
  gpu.with_input(value).run([at = out.data()] __device__(cdp::context ctx) {
    const line& given = ctx.input<line>();
    ctx.spawn(20000, aligned_body{given, at});
    ctx.then(1, aligned_body{given, at + sizeof given});
    ctx.spawn_blocks<1>(1, aligned_body{given, at + 2 * sizeof given});
    ctx.fill(reinterpret_cast<line*>(at) + 3, given, 2);
  });
  gpu.wait();
  std::vector<byte> expected(5 * sizeof value);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = value.bytes[i % sizeof value];
  out.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu, "a child is given null only where that is meant") {
  const device_array<int> out(1);
  const device_array<int> weight(1, 10);
  gpu.run_kernel(pass_optional, {1, 1}, out.data(), nullptr, 0);
  gpu.run_kernel(pass_optional, {1, 1}, out.data(), nullptr, 1);
  gpu.run_kernel(pass_optional, {1, 1}, out.data(), weight.data(), 1);
  gpu.wait();
  out.require_all(12);
  gpu.run_kernel(pass_optional, {1, 1}, out.data(), nullptr, 2);
  require_fault(gpu, error_kind::bad_pointer, "write nullptr or cdp::nullable(pointer)");
  gpu.run_kernel(pass_optional, {1, 1}, out.data(), nullptr, 3);
  require_fault(gpu, error_kind::bad_pointer, "points to local memory");
}

TEST_CASE_METHOD(in_both_modes, "no other grid reads a __grid_constant__ parameter", "[real-gpu]") {
  table given{};
  for (int i = 0; i < 800; ++i) given.words[i] = i + 1;
  for (const int way : {0, 1}) {
    const device_array<int> out(800);
    gpu.run_kernel(use_parameter, {1, 1}, given, out.data(), way);
    gpu.wait();
    out.require_equals({given.words, given.words + 800});
    CHECK(gpu.statistics().launches == 0);
  }
  const device_array<int> out(1);
  gpu.run_kernel(use_parameter, {1, 1}, given, out.data(), 2);
  require_fault(gpu, error_kind::bad_pointer, "a __grid_constant__ parameter's memory");
  if (!strict) return;
  gpu.run_kernel(use_parameter, {1, 1}, given, out.data(), 3);
  require_fault(gpu, error_kind::bad_pointer, "in a kernel's parameter");
}
