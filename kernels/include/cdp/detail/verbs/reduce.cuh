// The path of `reduce`. The calling thread folds a short one, and its warp a longer one. Any other
// is queued in tiles.
#pragma once

#include <cdp/detail/verbs/checks.cuh>
#include <cdp/detail/verbs/strict.cuh>
#include <cdp/detail/workers/body_tasks.cuh>
#include <cdp/detail/workers/reduction_tasks.cuh>

namespace cdp::detail {

constexpr unsigned thread_reduce_items = 32;
constexpr unsigned warp_reduce_items = 1024;

// Tiles grow with the count, so that one warp never has many results to fold.
constexpr u64 least_tile_items = 4096;
constexpr u64 most_tile_items = u64{1} << 30;
constexpr u64 usual_most_tiles = 8192;

template <class T, class Map, class Op>
__device__ __forceinline__ void enqueue_reduction(const task_site& site, u64 count,
                                                  const reduction<Map, Op>& work, const T& init,
                                                  T* out, const origin& from) {
  problem found = check_captures(site, work.map);
  if (found.what == cause::none) found = check_captures(site, work.op);
  if (count >= max_items) found = {cause::too_many_items, count};
  if (raise_any(site, from, found)) return;
  using body = tiled_reduction<T, Map, Op>;
  // A power of two, which spares a division.
  const u64 wanted = min_of(max_of(count / usual_most_tiles, least_tile_items), most_tile_items);
  const int shift = 64 - __clzll(static_cast<long long>(wanted - 1));
  const auto tiles = static_cast<unsigned>(count == 0 ? 1 : ((count - 1) >> shift) + 1);

  unsigned* finished = nullptr;
  if (tiles > 1) {
    finished = take_memory<unsigned, true>(site, 1 + u64{tiles} * body::result_words, from);
    if (finished == nullptr) return;
    *finished = 0;
  }
  queue_type type = body_queue_type<body>(from, false);
  type.kind = task_kind::reduction;
  enqueue_mixed(site, type, u64{tiles} * warp_lanes,
                body{work, init, out, count, 1U << shift, tiles, finished});
}

template <class T, class Map, class Op>
__device__ __forceinline__ void fork_reduction(const task_site& site, u64 count,
                                               const reduction<Map, Op>& work, const T& init,
                                               T* out, const origin& from) {
#if defined(__CUDA_ARCH__)
  static_assert(std::is_trivially_copyable_v<reduction<Map, Op>> && sizeof(work) <= max_body_bytes,
                "cdpkit: reduce's map and op must be trivially copyable, capture no cdp::context, "
                "and hold at most 256 bytes together; pass the rest by pointer or with_input.");
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= max_body_bytes,
                "cdpkit: reduce's result must be trivially copyable and at most 256 bytes; reduce "
                "each part of a larger one by a call of its own.");
  static_assert(callable_with<Map, std::size_t> && callable_with<Op, const T&, const T&>,
                "cdpkit: reduce's map must be callable on a const object as map(i), and its op as "
                "op(a, b); to give map a run's input, capture its address.");
  static_assert(!callable_with<Map, std::size_t> ||
                    !std::is_void_v<typename callable<void, Map, std::size_t>::result>,
                "cdpkit: reduce's map must return the item's value; for a loop with no result, use "
                "spawn.");
#endif
  const bool runs =
      !raise_any(site, from, check_pointer(out, destination_operand, pointer_use::written));
  const bool at_once = runs && may_run_at_once(site);
  const bool is_whole = lane_group::arrived().mask == whole_warp;
  const bool in_thread = at_once && count <= thread_reduce_items;
  const bool in_warp = at_once && is_whole && !in_thread && count <= warp_reduce_items;

  if (is_whole) {
    const lane_group warp = full_warp();
    // Any lane may run an item, and must see what the calling lane wrote before.
    full_warp().sync();
#pragma unroll 1
    for (unsigned owners = full_warp().ballot(in_warp); owners != 0; owners &= owners - 1) {
      const unsigned owner = __ffs(static_cast<int>(owners)) - 1;
      const auto lent = shuffle_body(warp, body_words<reduction<Map, Op>>::of(work), owner).value();
      const T total = fold_in_warp<T>(lent.map, lent.op, 0,
                                      warp.from_lane(static_cast<unsigned>(count), owner));
      if (this_lane() == owner) *out = work.op(init, total);
    }
  }
  if (in_thread) {
    *out = count == 0
               ? init
               : static_cast<T>(work.op(init, fold<T, 1, false>(work.map, work.op, 0, 0,
                                                                static_cast<unsigned>(count))));
  }
  if (is_whole) full_warp().sync();
  if (runs && !in_thread && !in_warp) enqueue_reduction(site, count, work, init, out, from);
}

}  // namespace cdp::detail
