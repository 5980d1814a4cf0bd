// Tasks that are whole blocks, with barriers and shared memory.
#include "../fixture.cuh"
#include "leaving_blocks.cuh"

namespace {

constexpr unsigned threads = 96;

/// Reverses a row by way of dynamic shared memory, and adds what one thread left in static.
struct reverse_row {
  unsigned* rows;
  unsigned length;
  __device__ void operator()(std::size_t row) const {
    unsigned* held = dynamic_shared();
    __shared__ unsigned addend;
    unsigned* own = rows + row * length;
    if (threadIdx.x == blockDim.x - 1) addend = blockDim.x;
    for (unsigned i = threadIdx.x; i < length; i += blockDim.x) held[i] = own[i];
    __syncthreads();
    for (unsigned i = threadIdx.x; i < length; i += blockDim.x) {
      own[i] = held[length - 1 - i] + addend;
    }
  }
};

struct call {
  std::size_t first;
  unsigned rows;
  unsigned length;
};

void reverse_on_host(std::vector<unsigned>& cells, const call& each, unsigned addend) {
  for (std::size_t row = 0; row < each.rows; ++row) {
    unsigned* own = &cells[each.first + row * each.length];
    std::reverse(own, own + each.length);
    for (unsigned i = 0; i < each.length; ++i) own[i] += addend;
  }
}

std::vector<unsigned> random_cells(std::size_t count) {
  std::vector<unsigned> cells(count);
  for (std::size_t i = 0; i < count; ++i) cells[i] = support::random_bits(1, i);
  return cells;
}

/// Each block votes, and then one of its threads forks two more.
struct split_blocks {
  unsigned* marks;
  unsigned first;
  unsigned nodes;
  __device__ void operator()(cdp::context ctx, std::size_t i) const {
    const auto node = static_cast<unsigned>(first + i);
    const int votes = __syncthreads_count(threadIdx.x <= node % threads);
    if (threadIdx.x != node % threads) return;
    marks[node] += votes;
    if (2 * node + 1 < nodes) {
      ctx.spawn_blocks<threads>(2, split_blocks{marks, 2 * node + 1, nodes});
    }
  }
};

}  // namespace

TEST_CASE_METHOD(in_both_modes, "block tasks get the shared memory that each call asks for") {
  std::vector<call> calls{{0, 2, 12000}};
  std::size_t end = 24000;
  for (std::size_t i = 0; i < sized(3000, 60); ++i) {
    const std::uint64_t bits = support::random_bits(2, i);
    calls.push_back({end, static_cast<unsigned>(i == 7 ? 1500 : bits % 4),
                     static_cast<unsigned>(1 + bits / 4 % 300)});
    end += std::size_t{calls.back().rows} * calls.back().length;
  }
  std::vector<unsigned> expected = random_cells(end);
  const device_array<call> listed(calls);
  const device_array<unsigned> cells(expected);
  gpu.run(calls.size(),
          [all = listed.data(), rows = cells.data()] __device__(cdp::context ctx, std::size_t i) {
            const reverse_row body{rows + all[i].first, all[i].length};
            ctx.then_blocks<1024>(all[i].rows, body, body.length * sizeof(unsigned));
            ctx.spawn_blocks<threads>(all[i].rows, body, body.length * sizeof(unsigned));
            if (i % 2 == 0) ctx.spawn_blocks<1>(0, body);
          });
  gpu.wait();
  for (const call& each : calls) {
    reverse_on_host(expected, each, threads);
    reverse_on_host(expected, each, 1024);
  }
  cells.require_equals(expected);
  CHECK(gpu.statistics().launches == 2);
}

TEST_CASE_METHOD(in_both_modes, "blocks fork blocks") {
  const unsigned nodes = sized(1 << 17, 1 << 8) - 1;
  const device_array<unsigned> marks(nodes);
  gpu.run_blocks<threads>(1, split_blocks{marks.data(), 0, nodes});
  gpu.wait();
  std::vector<unsigned> expected(nodes);
  for (unsigned node = 0; node < nodes; ++node) expected[node] = node % threads + 1;
  marks.require_equals(expected);
}

TEST_CASE_METHOD(with_gpu, "a block task's threads may leave before the others' barriers") {
  const device_array<unsigned> sums(leaving_blocks::blocks);
  gpu.run(leaving_blocks::rounds{sums.data()});
  gpu.wait();
  sums.require_all(leaving_blocks::rounds::total);
}

TEST_CASE_METHOD(with_gpu, "a root of blocks has dynamic shared memory") {
  const call whole{0, 500, 777};
  std::vector<unsigned> expected = random_cells(std::size_t{whole.rows} * whole.length);
  const device_array<unsigned> cells(expected);
  const reverse_row body{cells.data(), whole.length};
  gpu.run_blocks<threads>(whole.rows, body, whole.length * sizeof(unsigned));
  gpu.run_blocks<threads>(0, body);
  gpu.wait();
  reverse_on_host(expected, whole, threads);
  cells.require_equals(expected);

  const cdp::error refused = error_of([&] { gpu.run_blocks<threads>(1, body, 49 << 10); });
  CHECK(refused.kind() == cdp::error_kind::bad_shape);
  CHECK(refused.line() == __LINE__ - 2);
}

TEST_CASE_METHOD(with_gpu, "blocks beyond one grid all run") {
  const count_t count = sized(cdp::detail::max_grid_blocks + 3, 1000);
  const device_array<unsigned> last(6);
  gpu.run([count, marks = last.data()] __device__(cdp::context ctx) {
    ctx.spawn_blocks<1>(count, [=](std::size_t i) {
      if (count - i <= 6) ++marks[count - i - 1];
    });
  });
  gpu.wait();
  last.require_all(1);
}
