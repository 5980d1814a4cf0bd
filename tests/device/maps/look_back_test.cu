// The look-back with a small board, whose rows even the simulator uses many times.
#include "affine.cuh"

namespace {

using value = affine<unsigned, 2>;
using small_board = cdp::detail::look_back<value, 3, 2>;

/// A warp for each tile, whose total is one value. Some dawdle, so that others run far ahead.
struct exchange_totals {
  count_t* board;
  count_t tiles;
  value* before;

  __device__ void operator()(std::size_t /*task*/) const {
    small_board earlier(board, board, tiles);
    const count_t tile = earlier.tile();
    if (tile % 17 == 5) __nanosleep(20000);
    // It is first called once the tile has posted, and before it has read all.
    bool dawdles = tile % 45 == 4;
    const auto op = [&](const value& a, const value& b) {
      if (dawdles) spin(is_simulated ? 5000000 : 200000);
      dawdles = false;
      return compose()(a, b);
    };
    const value found = earlier.exchange(value(0, init_item), value(0, tile), op);
    if (threadIdx.x == tile % 32) before[tile] = found;
  }
};

}  // namespace

TEST_CASE_METHOD(with_gpu, "each tile learns the fold of those before it") {
  const std::size_t tiles = GENERATE(1, 3, 4, 9, 10, 18, 19, 27, 28, sized(20000, 300, 150));
  CAPTURE(tiles);
  std::vector<value> expected{value(0, init_item)};
  for (std::size_t tile = 1; tile < tiles; ++tile) {
    expected.push_back(compose()(expected.back(), value(0, tile - 1)));
  }
  // Stale words that would pass for the first round's.
  constexpr count_t stale = 0x100000001;
  const device_array<count_t> board(small_board::words_for(tiles) + 1, stale);
  const device_array<value> before(tiles, value(1, 1));
  const exchange_totals body{board.data(), tiles, before.data()};
  gpu.run([=] __device__(cdp::context ctx) {
    *body.board = 0;
    ctx.spawn_blocks<32>(tiles, body);
  });
  gpu.wait();
  before.require_equals(expected);
  CHECK(board.read().back() == stale);
}
