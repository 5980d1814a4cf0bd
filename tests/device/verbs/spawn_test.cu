// Every item runs exactly once, whichever path it takes.
#include <catch2/generators/catch_generators.hpp>
#include <numeric>
#include <utility>

#include "../fixture.cuh"
#include "support/random.hpp"

namespace {

/// Rows on both sides of every threshold: a lane's share, a warp's, a tile, and the tiled queue.
std::vector<unsigned> ragged_offsets(std::size_t rows) {
  const std::vector<unsigned> edges{0,   1,   7,    8,    9,    31,   32,   33,   255,
                                    256, 257, 4095, 4096, 4097, 8192, 8193, 20000};
  std::vector<unsigned> offset{0};
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint64_t bits = support::random_bits(rows, row);
    offset.push_back(offset.back() +
                     (bits % 8 == 0 ? edges[(bits >> 8) % edges.size()] : (bits >> 8) % 12));
  }
  return offset;
}

template <class Body, bool Joins>
struct per_row {
  const unsigned* offset;
  unsigned* marks;
  __device__ void operator()(cdp::context ctx, std::size_t row) const {
    const std::size_t count = offset[row + 1] - offset[row];
    if constexpr (Joins) {
      ctx.then(count, Body{marks + offset[row]});
    } else {
      ctx.spawn(count, Body{marks + offset[row]});
    }
  }
};

/// Lanes take different branches and loop different numbers of times.
__global__ void divergent_rows(cdp::context ctx, const unsigned* offset, unsigned* marks,
                               unsigned rows) {
  const unsigned threads = blockDim.x * blockDim.y;
  for (unsigned row = blockIdx.x * threads + threadIdx.y * blockDim.x + threadIdx.x; row < rows;
       row += gridDim.x * threads) {
    const std::uint64_t bits = support::random_bits(3, row);
    const unsigned pieces = 1 + bits % 3;
    const unsigned length = offset[row + 1] - offset[row];
    for (unsigned piece = 0; piece < pieces; ++piece) {
      const unsigned begin = length * piece / pieces;
      const unsigned count = length * (piece + 1) / pieces - begin;
      unsigned* first = marks + offset[row] + begin;
      switch ((bits >> (8 + 2 * piece)) % 4) {
        case 0: ctx.spawn(count, mark<0>{first}); break;
        case 1: ctx.spawn(count, mark<1>{first}); break;
        case 2: ctx.then(count, mark<0>{first}); break;
        default: ctx.spawn(count, queued_mark<>{first});
      }
    }
  }
}

template <int... Variants>
__device__ void spawn_types(cdp::context ctx, unsigned* marks,
                            std::integer_sequence<int, Variants...> /*types*/) {
  (ctx.spawn(300, mark<Variants>{marks + std::size_t{300} * Variants}), ...);
}

struct alignas(16) largest_body {
  unsigned* marks;
  unsigned char payload[248];
  __device__ void operator()(std::size_t i) const { marks[i] = payload[i % sizeof payload]; }
};

struct halve {
  unsigned* marks;
  std::size_t count;
  __device__ void operator()(cdp::context ctx, std::size_t side) const {
    const std::size_t half = side == 0 ? count / 2 : count - count / 2;
    unsigned* first = marks + (side == 0 ? 0 : count / 2);
    if (half <= 3) {
      ctx.spawn(half, mark<>{first});
    } else {
      ctx.spawn(2, halve{first, half});
    }
  }
};

// Not in their tests: nvcc 12.0 crashes on a nested body that reads a host function's constant.
constexpr std::size_t short_length = 40;
constexpr std::size_t stride = 1000000;

}  // namespace

TEST_CASE_METHOD(with_gpu, "ragged loops run every item once") {
  const std::size_t rows = GENERATE(1, 31, 33, 1000, sized(100000, 3000));
  const std::vector<unsigned> host_offset = ragged_offsets(rows);
  const device_array<unsigned> offset(host_offset);
  const device_array<unsigned> marks(host_offset.back() + 1);
  gpu.run(rows, per_row<mark<>, false>{offset.data(), marks.data()});
  gpu.run(rows, per_row<mark<>, true>{offset.data(), marks.data()});
  gpu.run(rows, per_row<queued_mark<>, false>{offset.data(), marks.data()});
  gpu.run(rows, per_row<queued_mark<>, true>{offset.data(), marks.data()});
  gpu.wait();
  std::vector<unsigned> expected(host_offset.back(), 4);
  expected.push_back(0);
  marks.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu, "divergent callers in partial warps lose nothing") {
  const unsigned rows = sized(50000, 2000);
  const std::vector<unsigned> host_offset = ragged_offsets(rows);
  const device_array<unsigned> offset(host_offset);
  const device_array<unsigned> marks(host_offset.back());
  for (const dim3 block : {dim3(1), dim3(7, 11), dim3(256)}) {
    gpu.run_kernel(divergent_rows, {40, block}, offset.data(), marks.data(), rows);
  }
  gpu.wait();
  marks.require_all(3);
}

TEST_CASE_METHOD(with_gpu, "short loops run in the calling warp and see the caller's writes") {
  keep_warps_whole();
  constexpr std::size_t rows = 1000;
  const device_array<unsigned> seeds(rows);
  const device_array<unsigned> out(rows * short_length);
  gpu.run(
      rows, [seed = seeds.data(), to = out.data()] __device__(cdp::context ctx, std::size_t row) {
        seed[row] = row * short_length;
        ctx.spawn(short_length, [=](std::size_t i) { to[row * short_length + i] = seed[row] + i; });
      });
  gpu.wait();
  std::vector<unsigned> expected(rows * short_length);
  std::iota(expected.begin(), expected.end(), 0U);
  out.require_equals(expected);
  CHECK(gpu.statistics().launches == 0);
}

TEST_CASE_METHOD(with_gpu, "a count of zero runs nothing") {
  const device_array<unsigned> marks(1);
  gpu.run(0, mark<>{marks.data()});
  gpu.run([first = marks.data()] __device__(cdp::context ctx) {
    ctx.spawn(0, mark<>{first});
    ctx.spawn(0, queued_mark<>{first});
    ctx.then(0, mark<>{first});
  });
  gpu.wait();
  marks.require_all(0);
  CHECK(gpu.statistics().waves == 0);
}

TEST_CASE_METHOD(with_gpu, "each body type of a wave takes one launch") {
  constexpr int types = 12;
  const device_array<unsigned> marks(std::size_t{300} * types);
  gpu.run(100, [first = marks.data()] __device__(cdp::context ctx, std::size_t) {
    spawn_types(ctx, first, std::make_integer_sequence<int, types>{});
  });
  gpu.wait();
  marks.require_all(100);
  CHECK(gpu.statistics().waves == 1);
  CHECK(gpu.statistics().launches == types);
}

TEST_CASE_METHOD(with_gpu, "lambdas nest") {
  const device_array<unsigned> marks(std::size_t{3} * 5 * 300);
  gpu.run(3, [first = marks.data()] __device__(cdp::context ctx, std::size_t a) {
    ctx.spawn(5, [=](cdp::context inner, std::size_t b) {
      inner.then([=](cdp::context innermost) {
        innermost.spawn(300, [=](std::size_t c) { first[(a * 5 + b) * 300 + c] += 1; });
      });
    });
  });
  gpu.wait();
  marks.require_all(1);
}

TEST_CASE_METHOD(with_gpu, "the largest body arrives whole") {
  const std::size_t count = GENERATE(5, 1000);
  const device_array<unsigned> marks(count * 100);
  gpu.run(100, [=, first = marks.data()] __device__(cdp::context ctx, std::size_t row) {
    largest_body body{first + row * count, {}};
    for (unsigned i = 0; i < sizeof body.payload; ++i) body.payload[i] = (i + row) % 256;
    ctx.spawn(count, body);
  });
  gpu.wait();
  std::vector<unsigned> expected(count * 100);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    expected[i] = (i % count % 248 + i / count) % 256;
  }
  marks.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu, "recursion reaches every leaf") {
  const std::size_t count = sized(3000001, 70001);
  const device_array<unsigned> marks(count);
  gpu.run(2, halve{marks.data(), count});
  gpu.wait();
  marks.require_all(1);
}

TEST_CASE_METHOD(with_gpu, "item numbers pass 32 bits") {
  const std::size_t count = sized((std::size_t{1} << 32) + 1000001, 3000001);
  const device_array<count_t> sum(1);
  gpu.run([=, total = sum.data()] __device__(cdp::context ctx) {
    ctx.spawn(count, [=](std::size_t i) {
      if (i % stride == 0 || i >= count - 1) atomicAdd(total, count_t{i});
    });
  });
  gpu.wait();
  count_t expected = 0;
  for (std::size_t i = 0; i < count - 1; i += stride) expected += i;
  sum.require_all(expected + count - 1);
}
