#include "fixture.cuh"
#include "support/random.hpp"

namespace {

using byte = unsigned char;

std::vector<byte> random_bytes(std::size_t count) {
  std::vector<byte> bytes(count);
  for (std::size_t i = 0; i < count; ++i) bytes[i] = 1 + support::random_bits(1, i) % 255;
  return bytes;
}

__global__ void invert(byte* bytes, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) bytes[i] = ~bytes[i];
}

__global__ void stage_then_invert(cdp::context ctx, byte* staged, const byte* source,
                                  const std::size_t* count) {
  ctx.stage(staged, source, *count);
  ctx.then_launch(invert, cdp::cover(*count, 256), staged, *count);
}

/// Copy `i` of many: every pair of misalignments from 0 to 16, with lengths from 0 to 199.
struct piece {
  static constexpr std::size_t room = 256;
  std::size_t to, from, bytes;
  __host__ __device__ explicit piece(std::size_t i)
      : to(i * room + i % 17), from(i * room + i / 17 % 17), bytes(i % 200) {}
};

/// Passes a buffer down a line of buffers, one copy a turn.
struct pass_on {
  byte* from;
  std::size_t bytes;
  unsigned hops;
  __device__ void operator()(cdp::context ctx) const {
    ctx.stage(from + bytes, from, bytes);
    if (hops > 1) ctx.then(pass_on{from + bytes, bytes, hops - 1});
  }
};

}  // namespace

TEST_CASE_METHOD(with_gpu, "a continuation sees a copy whose size only the device knows") {
  const std::size_t size = sized(40000003, 100003);
  std::vector<byte> expected = random_bytes(size + 64);
  const device_array<byte> source(expected);
  const device_array<byte> staged(size + 64);
  const device_array<std::size_t> count(1, size);
  gpu.run_kernel(stage_then_invert, {1, 1}, staged.data(), source.data(), count.data());
  gpu.wait();
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = i < size ? ~expected[i] : 0;
  staged.require_equals(expected);
  CHECK(gpu.statistics().runtime_copies == 1);
  CHECK(gpu.statistics().launches == 1);
  CHECK(gpu.statistics().waves == 2);
}

TEST_CASE_METHOD(with_gpu, "more copies than the launch pool holds all land at any alignment") {
  const std::size_t copies = sized(10000, 400);
  const std::vector<byte> bytes = random_bytes(copies * piece::room);
  const device_array<byte> source(bytes);
  const device_array<byte> staged(bytes.size());
  gpu.run(copies,
          [to = staged.data(), from = source.data()] __device__(cdp::context ctx, std::size_t i) {
            const piece own(i);
            ctx.stage(to + own.to, from + own.from, own.bytes);
          });
  gpu.wait();
  std::vector<byte> expected(bytes.size());
  for (std::size_t i = 0; i < copies; ++i) {
    std::copy_n(&bytes[piece(i).from], piece(i).bytes, &expected[piece(i).to]);
  }
  staged.require_equals(expected);
  CHECK(gpu.statistics().runtime_copies == copies - copies / 200);
}

TEST_CASE_METHOD(with_gpu, "a loop of copies between adjacent buffers is ordered") {
  constexpr std::size_t size = 10001;
  constexpr unsigned hops = 20;
  const std::vector<byte> message = random_bytes(size);
  std::vector<byte> line = message;
  line.resize(size * (hops + 1));
  const device_array<byte> buffers(line);
  gpu.run(pass_on{buffers.data(), size, hops});
  gpu.wait();
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = message[i % size];
  buffers.require_equals(line);
}
