// Runs the examples of docs/guide.md.
#include <cooperative_groups.h>
#include <thrust/device_vector.h>

#include <chrono>
#include <cub/device/device_radix_sort.cuh>
#include <numeric>

#include "../fixture.cuh"

namespace guide {
#include <guide_snippets.cuh>
}  // namespace guide

TEST_CASE_METHOD(in_both_modes, "the guide's nested loop") {
  const device_array<unsigned> offset({0, 2, 2, 5});
  const device_array<float> factor({2, 9, 3});
  const device_array<float> values({1, 2, 3, 4, 5});
  guide::scale_rows(gpu, 3, offset.data(), factor.data(), values.data());
  values.require_equals({2, 4, 9, 12, 15});
}

TEST_CASE_METHOD(in_both_modes, "the guide's program") {
  const device_array<float> values({0, 90, 0, 0, 3});
  const device_array<int> sweeps(1);
  guide::start_smoothing(gpu, values.data(), 5, sweeps.data());
  gpu.wait();
  CHECK(std::abs(values.read()[2] - 1.5F) < 0.01F);
  CHECK(sweeps.read()[0] > 10);
}

TEST_CASE_METHOD(in_both_modes, "the guide's tiles") {
  const cdp::extent size{37, 18};
  std::vector<float> cells(size.count());
  std::iota(cells.begin(), cells.end(), 0.0F);
  const device_array<float> from(cells);
  const device_array<float> to(cells.size());
  gpu.run_program([=, a = from.data(), b = to.data()]
                  __device__(cdp::team team) { guide::transpose(team, a, b, size); });
  gpu.wait();
  std::vector<float> expected(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    expected[i % size.x * size.y + i / size.x] = cells[i];
  }
  to.require_equals(expected);
}

TEST_CASE_METHOD(in_both_modes, "the guide's scan and transform") {
  const device_array<unsigned> offset({0, 2, 2, 5});
  const device_array<float> values({1, 2, 3, 4, 5});
  const device_array<unsigned> chosen({2, 1, 0, 0});
  const device_array<unsigned> new_offset(5);
  const device_array<float> new_values(7);
  const guide::ragged_floats from{offset.data(), values.data()};
  const guide::ragged_floats to{new_offset.data(), new_values.data()};
  gpu.run_program([=, rows = chosen.data()]
                  __device__(cdp::team team) { guide::negate_rows(team, from, rows, 4, to); });
  gpu.wait();
  new_offset.require_equals({0, 3, 3, 5, 7});
  new_values.require_equals({-3, -4, -5, -1, -2, -1, -2});
}

TEST_CASE_METHOD(in_both_modes, "the guide's arena") {
  const device_array<float> values({-1, 7, 0, 7, 7, 7, 7});
  const device_array<guide::kept_numbers> out(1);
  cdp::arena memory(16);
  guide::keep_positive(gpu, memory, values.data(), 7, out.data());
  require_fault(gpu, cdp::error_kind::arena_full, "wants 32 bytes more");
  memory.grow(memory.missing_bytes());
  guide::keep_positive(gpu, memory, values.data(), 7, out.data());
  gpu.wait();
  const guide::kept_numbers kept = out.read()[0];
  REQUIRE(kept.count == 5);
  CHECK_THAT(cdp::testing::device_values<float>(kept.values, kept.count),
             cdp::testing::all_equal(7.0F));
}

TEST_CASE_METHOD(in_both_modes, "the guide's histogram and chain") {
  const device_array<unsigned char> text({'a', 255, 'a'});
  const device_array<int> counts(256, 9);
  gpu.run_program([letters = text.data(), out = counts.data()] __device__(cdp::team team) {
    team.run([=](cdp::context ctx) { guide::count_letters(ctx, letters, 3, out); });
    guide::count_up(team, out, 300);
  });
  gpu.wait();
  std::vector<int> expected(256);
  expected[0] = 300;
  expected['a'] = 2;
  expected[255] = 1;
  counts.require_equals(expected);
}

TEST_CASE_METHOD(in_both_modes, "the guide's trees") {
  const device_array<std::uint64_t> count(1);
  guide::count_queens(gpu, 8, count.data());
  gpu.wait();
  count.require_all(92);

  const device_array<guide::tree_node> nodes(3);
  const device_array<int> found(1);
  gpu.run_program([at = nodes.data(), out = found.data()] __device__(cdp::team team) {
    at[0].child[1] = at + 1;
    at[1].child[0] = at + 2;
    *out = guide::height(team, at);
  });
  gpu.wait();
  found.require_all(3);
}

TEST_CASE_METHOD(in_both_modes, "the guide's staging") {
  const device_array<unsigned> offset({0, 2, 2, 6});
  const device_array<char> text({'a', 'b', 'c', 'd', 'e', 'f'});
  const device_array<char> slots(12);
  guide::pad_records(gpu, 3, offset.data(), text.data(), slots.data(), 4);
  gpu.wait();
  CHECK(std::string(slots.read().data(), 12) == "ab......cdef");
}

TEST_CASE_METHOD(in_both_modes, "the guide's loop of reductions") {
  const device_array<float> values(8192, 64);
  gpu.run(guide::halve_until_small{values.data(), 8192, 20000});
  gpu.wait();
  values.require_all(2);
}

TEST_CASE_METHOD(in_both_modes, "the guide's blocks and its helper") {
  std::vector<int> counted(512);
  std::iota(counted.begin(), counted.end(), 0);
  const device_array<int> one(counted);
  const device_array<int> other(512, 7);
  gpu.run([a = one.data(), b = other.data()] __device__(cdp::context ctx) {
    guide::swap_arrays(ctx, a, b, 512);
    ctx.then([b](cdp::context next) { guide::reverse_tiles(next, b, 2); });
  });
  gpu.wait();
  std::reverse(counted.begin(), counted.begin() + 256);
  std::reverse(counted.begin() + 256, counted.end());
  one.require_all(7);
  other.require_equals(counted);
}

TEST_CASE_METHOD(in_both_modes, "the guide's sort") {
  const thrust::device_vector<int> keys = std::vector<int>{5, -2, 4, 1};
  thrust::device_vector<int> sorted(4);
  const thrust::device_vector<int> count(1, 3);
  guide::sort_some(gpu, keys, sorted, count);
  gpu.wait();
  CHECK(std::vector<int>(sorted.begin(), sorted.end()) == std::vector<int>{-2, 4, 5, 0});
}

TEST_CASE_METHOD(with_graphs, "the guide's graph") {
  const device_array<float> values(100, 8);
  cudaGraphExec_t graph = guide::capture_halving(gpu, {values.data(), 100, 100});
  values.require_all(8);
  cdp::check(cudaGraphLaunch(graph, stream.get()));
  gpu.wait();
  cdp::check(cudaGraphExecDestroy(graph));
  values.require_all(1);
}

TEST_CASE_METHOD(with_gpu, "the guide's timeout") {
  const device_array<count_t> value(1);
  gpu.run(1, slow_update{value.data(), 1, 1000000});
  const auto wait = [&] { guide::wait_at_most(gpu, std::chrono::milliseconds(5)); };
  CHECK(error_of(wait).kind() == cdp::error_kind::cancelled);
  value.require_all(0);
}
