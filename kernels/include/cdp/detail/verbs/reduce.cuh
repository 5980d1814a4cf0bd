// The path of `reduce`. A whole warp folds its short calls together, and a thread that is apart
// folds a very short one. Any other is queued in tiles.
#pragma once

#include <cdp/detail/verbs/tiles.cuh>
#include <cdp/detail/workers/reduction_tasks.cuh>

namespace cdp::detail {

constexpr unsigned thread_reduce_items = 32;
constexpr unsigned warp_reduce_items = 1024;

// Tiles grow with the count, so that one warp never has many results to fold.
constexpr u64 least_tile_items = 4096;
constexpr u64 most_tile_items = u64{1} << 30;
constexpr u64 usual_most_tiles = 8192;

// In the crew a reduction takes as long as one tile, so its tiles start smaller: one batch of
// loads.
constexpr u64 least_direct_tile_items = 512;

template <class T, class Map, class Op>
__device__ constexpr void check_reduction() {
#if defined(__CUDA_ARCH__)
  using work = reduction<Map, Op>;
  static_assert(
      std::is_trivially_copyable_v<work> &&
          sizeof(work) - (sizeof(Map) - users_bytes<Map>) <= max_body_bytes,
      "cdpkit: reduce's map and op must be trivially copyable, capture no cdp::context "
      "or cdp::team, and hold at most 256 bytes together; pass the rest by pointer or with_input.");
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
}

/// Tiles of at least `wanted` items. Their size is a power of two, which spares a division.
template <class Body>
__device__ __forceinline__ void cut_into_tiles(Body& body, u64 wanted) {
  const int shift = 64 - __clzll(static_cast<long long>(wanted - 1));
  body.size_shift = shift;
  body.tiles = static_cast<unsigned>(body.count == 0 ? 1 : ((body.count - 1) >> shift) + 1);
}

/// False if it must be queued instead.
template <class Type, class Body>
__device__ __forceinline__ bool reduce_directly(const task_site& site, const Type& type,
                                                Body body) {
  // Several reductions of a wave share the room for results.
  constexpr u64 most_tiles = result_words_per_wave / 4 / Body::result_words;
  if (!takes_direct_calls(site) || body.count > most_tiles * least_tile_items) return false;
  cut_into_tiles(body, max_of((body.count + most_tiles - 1) / most_tiles, least_direct_tile_items));
  if (body.tiles > 1) {
    body.finished = take_result_words(site, 1 + body.tiles * Body::result_words);
    if (body.finished == nullptr) return false;
  }
  body.is_direct = true;
  return call_directly(site, type, u64{body.tiles} * warp_lanes, body);
}

template <class T, class Map, class Op>
__device__ __forceinline__ void enqueue_reduction(const task_site& site, u64 count,
                                                  const reduction<Map, Op>& work, const T& init,
                                                  T* out, const origin& from) {
  if (!may_start(site, from, count, work.map, work.op)) return;
  using tiled = tiled_reduction<T, Map, Op>;
  tiled body{work, init, out, count, 0, 0, false, nullptr};
  auto type = body_queue_type<tiled>(from, false);
  type.kind = task_kind::reduction;
  if (reduce_directly(site, type, body)) return;

  cut_into_tiles(body, min_of(max_of(count / usual_most_tiles, least_tile_items), most_tile_items));
  if (body.tiles > 1) {
    body.finished =
        take_memory<unsigned, true>(site, 1 + u64{body.tiles} * tiled::result_words, from);
    if (body.finished == nullptr) return;
    *body.finished = 0;
  }
  enqueue_mixed(site, type, u64{body.tiles} * warp_lanes, body);
}

template <class T, class Map, class Op>
__device__ __forceinline__ void fork_reduction(const task_site& site, u64 count,
                                               const reduction<Map, Op>& work, const T& init,
                                               T* out, const origin& from) {
  check_reduction<T, Map, Op>();
  const bool runs =
      !raise_any(site, from, check_pointer(out, destination_operand, pointer_use::written));
  const bool is_whole = lane_group::arrived().mask == whole_warp;
  const bool is_short = runs && may_run_at_once(site) &&
                        count <= (is_whole ? warp_reduce_items : thread_reduce_items);
  const unsigned own = is_short ? static_cast<unsigned>(count) : 0;

  body_words<T> result = body_words<T>::of(init);
  if (!is_whole) {
    if (own != 0) {
      result = body_words<T>::of(work.op(init, fold<T, 1, false>(work.map, work.op, 0, 0, own)));
    }
  } else if (full_warp().ballot(own != 0) != 0) {
    // Any lane may run an item, and must see what the calling lane wrote before.
    full_warp().sync();
    fold_laid(result, work.map, work.op, own);
    full_warp().sync();
  }
  if (is_short) *out = result.value();
  if (runs && !is_short) enqueue_reduction(site, count, work, init, out, from);
}

}  // namespace cdp::detail
