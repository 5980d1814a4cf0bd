// A queued `scan` or `select`. Both are a *pass*, which has:
//
// - `total`, the type of what its items add up to; `start()`, `op` and `finish(total)`;
// - `lead()`, the places before its first item;
// - `load(tile&, begin, length)`, for a whole warp, which returns the total of up to `tile_items`
//   places, and `store(tile, begin, length, before)`, which writes them;
// - `run_laid(runs, count)`, for the short calls of a whole warp, and `run_alone(count)`.
#pragma once

#include <cdp/detail/workers/child.cuh>
#include <cdp/detail/workers/look_back.cuh>

namespace cdp::detail {

template <class Pass>
__device__ __forceinline__ u64 places_of(const Pass& pass, u64 count) {
  return count == 0 ? 0 : count + pass.lead();
}

/// A body with 32 items for each warp that it needs: one for each tile, or with no board, one for
/// all.
template <class Pass>
struct tiled_pass {
  using traced_as = Pass;
  using total = typename Pass::total;

  Pass pass;
  u64 count;
  u64* board;  // Its first word counts the tickets.

  [[nodiscard]] __device__ u64 traced_amount() const { return count; }
  [[nodiscard]] __device__ u64 tiles() const {
    return (places_of(pass, count) + Pass::tile_items - 1) / Pass::tile_items;
  }

  __device__ __forceinline__ void operator()(std::size_t /*item*/) const {
    const u64 end = places_of(pass, count);
    body_words<total> before = body_words<total>::of(pass.start());
    look_back<total> earlier(board, board, tiles());
#pragma unroll 1
    for (u64 begin = earlier.tile() * Pass::tile_items; begin < end;) {
      const auto length = static_cast<unsigned>(min_of(end - begin, Pass::tile_items));
      typename Pass::tile loaded;
      const total own = pass.load(loaded, begin, length);
      if (board != nullptr) {
        before = body_words<total>::of(earlier.exchange(pass.start(), own, pass.op));
      }
      pass.store(loaded, begin, length, before.value());
      before = body_words<total>::of(pass.op(before.value(), own));
      begin += length;
      if (board != nullptr && begin != end) return;
    }
    if (this_lane() == 0) pass.finish(before.value());
  }
};

/// As for a reduction.
using scan_kind = tiled_kind<traced_kind::scan, 1>;

}  // namespace cdp::detail
