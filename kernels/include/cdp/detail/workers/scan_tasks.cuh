// A queued `scan` or `select`. Both are a *pass*, which has:
//
// - `total`, the type of what its items add up to; `start()`, `op` and `finish(total)`;
// - `load(tile&, begin, count)`, for a whole warp, which returns the total of up to `tile_items`,
//   and `store(tile, begin, count, before)`, which writes them;
// - `run_laid(runs, count)`, for the short calls of a whole warp, and `run_alone(count)`.
#pragma once

#include <cdp/detail/workers/child.cuh>
#include <cdp/detail/workers/look_back.cuh>

namespace cdp::detail {

/// A body with 32 items for each warp that it needs: one for each tile, or with no board, one for
/// all.
template <class Pass>
struct tiled_pass {
  using traced_as = Pass;
  using total = typename Pass::total;

  Pass pass;
  u64 count;
  u64* board;

  [[nodiscard]] __device__ u64 traced_amount() const { return count; }
  [[nodiscard]] __device__ u64 tiles() const {
    return (count + Pass::tile_items - 1) / Pass::tile_items;
  }

  __device__ __forceinline__ void operator()(std::size_t /*item*/) const {
    body_words<total> before = body_words<total>::of(pass.start());
    look_back<total> earlier(board, tiles());
    u64 begin = earlier.tile() * Pass::tile_items;
#pragma unroll 1
    while (begin < count) {
      const auto length = static_cast<unsigned>(min_of(count - begin, Pass::tile_items));
      typename Pass::tile loaded;
      const total own = pass.load(loaded, begin, length);
      if (board != nullptr) {
        before = body_words<total>::of(earlier.exchange(pass.start(), own, pass.op));
      }
      pass.store(loaded, begin, length, before.value());
      before = body_words<total>::of(pass.op(before.value(), own));
      begin += length;
      if (board != nullptr && begin != count) return;
    }
    if (this_lane() == 0) pass.finish(before.value());
  }
};

#ifndef K_SB
#define K_SB 4
#endif

struct scan_kind : usual_kind {
  /// A few tiles for each warp pay for the search for its first record.
  __device__ static problem plan(const child_request& /*request*/, child_plan& plan) {
    plan.most_items_per_block = K_SB * wide_threads;
    return {};
  }

  /// The drain adds up the items.
  __device__ static void describe(const child_request& request, trace_record& child) {
    child.kind = traced_kind::scan;
    child.calls = request.queue.counter.records();
  }
};

}  // namespace cdp::detail
