// A `scan` or a `select` that is a run's root. The look-back takes about 3 ns a tile, however many
// warps there are. So here, where a grid has shared memory, a tile is a whole block's.
#pragma once

#include <cdp/detail/workers/scan_tasks.cuh>

namespace cdp::detail {

constexpr unsigned pass_threads = 256;
constexpr unsigned pass_warps = pass_threads / warp_lanes;

/// In shared memory.
struct alignas(max_body_bytes) pass_exchange {
  unsigned totals[pass_warps * max_body_bytes / sizeof(unsigned)];
  u64 tile;
};

template <class Pass>
class root_pass {
 public:
  using total = typename Pass::total;
  using words = body_words<total>;

  __device__ root_pass(const Pass& pass, u64 count) : pass_(pass), end_(places_of(pass, count)) {}

  [[nodiscard]] __device__ u64 tiles() const { return (end_ + tile_items - 1) / tile_items; }

  /// For a whole block: takes tiles until none is left. There is one, or else a `board`.
  __device__ __forceinline__ void run(u64* tickets, u64* board, pass_exchange& shared) const {
    const unsigned warp = full_warp().from_lane(threadIdx.x / warp_lanes, 0);
    auto* totals = reinterpret_cast<words*>(shared.totals);
    do {
      look_back<total> earlier(tickets, warp == 0 ? board : nullptr, tiles());
      if (threadIdx.x == 0) shared.tile = earlier.tile();
      __syncthreads();
      if (shared.tile >= tiles()) return;
      const u64 first = shared.tile * tile_items;
      const u64 begin = first + u64{warp} * Pass::tile_items;
      const auto length =
          static_cast<unsigned>(min_of(end_ - min_of(begin, end_), Pass::tile_items));

      typename Pass::tile loaded{};
      if (length != 0) {
        const total own = pass_.load(loaded, begin, length);
        if (this_lane() == 0) totals[warp] = words::of(own);
      }
      __syncthreads();
      if (warp == 0) scan_warps(totals, end_ - first, board != nullptr, earlier);
      __syncthreads();
      if (length != 0) pass_.store(loaded, begin, length, totals[warp].value());
    } while (board != nullptr);
  }

 private:
  static constexpr unsigned tile_items = pass_warps * Pass::tile_items;

  /// For the first warp: replaces each warp's total by the fold of all that comes before it. `left`
  /// is the places from the tile's start on.
  __device__ __forceinline__ void scan_warps(words* totals, u64 left, bool looks_back,
                                             look_back<total>& earlier) const {
    const unsigned lane = this_lane();
    const auto last = static_cast<unsigned>(min_of(left, tile_items) - 1) / Pass::tile_items;
    words through = totals[min_of(lane, last)];
    scan_runs(through, pass_.op, lane <= last ? lane : 0);
    const total own = shuffle_body(full_warp(), through, last).value();
    const total before =
        looks_back ? earlier.exchange(pass_.start(), own, pass_.op) : pass_.start();
    full_warp().sync();
    if (lane == 0) totals[0] = words::of(before);
    if (lane > last) return;
    const total after = pass_.op(before, through.value());
    if (lane < last) totals[lane + 1] = words::of(after);
    if (lane == last && left <= tile_items) pass_.finish(after);
  }

  const Pass& pass_;
  u64 end_;
};

}  // namespace cdp::detail
