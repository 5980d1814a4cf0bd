// The square of a sparse matrix, as one program: count, scan, fill. Only the device knows how large
// the result is, so it goes in an arena.
#pragma once

#include <cdp/cdp.cuh>

#include "rows.cuh"

namespace spgemm {

template <bool IsWide>
__device__ product square(cdp::team team, factor a, cdp::arena_view memory) {
  product c{a.rows, team.allocate<unsigned long long>(memory, a.rows + 1), nullptr, nullptr};
  if (c.offset == nullptr) return c;
  team.for_each_block<threads>(
      a.rows, [=](cdp::block block) { count_row<IsWide>(block, a, c); }, shared_bytes);
  const auto length = [lengths = c.offset](std::size_t row) { return lengths[row]; };
  c.offset[a.rows] = team.scan(a.rows, length, plus(), 0, c.offset);
  c.column = team.allocate<unsigned>(memory, c.offset[a.rows]);
  c.value = team.allocate<double>(memory, c.offset[a.rows]);
  team.for_each_block<threads>(
      a.rows, [=](cdp::block block) { fill_row<IsWide>(block, a, c); }, shared_bytes);
  return c;
}

/// Starts the product, and returns at once. `*out` is in device memory.
inline void start(cdp::executor& gpu, factor a, cdp::arena_view memory, product* out) {
  gpu.run_program([=] __device__(cdp::team team) {
    // The code for wide rows takes registers, so other matrices go without it.
    *out = a.rows > std::size_t{32} * most_shared_words ? square<true>(team, a, memory)
                                                        : square<false>(team, a, memory);
  });
}

/// A run of its own, which finds the product as the last one left it.
inline void start_row_sums(cdp::executor& gpu, const product* made, std::size_t rows,
                           double* sums) {
  gpu.run(rows, [=] __device__(cdp::context ctx, std::size_t row) {
    const double* values = made->value + made->offset[row];
    ctx.reduce(
        made->offset[row + 1] - made->offset[row], [=](std::size_t i) { return values[i]; }, plus(),
        0, sums + row);
  });
}

}  // namespace spgemm
