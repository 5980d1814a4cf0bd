// The path of `transform`: into the calling warp, or a queue of tiles.
#pragma once

#include <cdp/detail/verbs/maps.cuh>
#include <cdp/detail/workers/transform_tasks.cuh>

namespace cdp::detail {

template <class Items, class Map, class Out>
__device__ __forceinline__ auto transformation_of(const Items& items, const Map& map,
                                                  const Out& out) {
  using own_map = typename map_type<Items, Map>::type;
  const auto own_out = output_over<typename mapped_by<own_map>::type>(items, out);
  return transformation<own_map, std::remove_const_t<decltype(own_out)>>{map_over(items, map),
                                                                         own_out};
}

template <class Map, class Out>
__device__ __forceinline__ void fork_transform(
    [[maybe_unused]] const task_site& site, [[maybe_unused]] u64 count,
    [[maybe_unused]] const transformation<Map, Out>& work, [[maybe_unused]] const origin& from) {
  using own_work = transformation<Map, Out>;
  if constexpr (is_valid_map<typename own_work::value, Map, Out>()) {
    if (raise_any(site, from, check_output(work.out, count))) count = 0;
    const lane_group arrived = lane_group::arrived();
    const bool is_whole = arrived.mask == whole_warp;
    const unsigned most = is_whole ? most_laid_items : shared_items_per_lane * arrived.size();
    const bool is_short = count <= (may_run_at_once(site) ? most : 0);
    const unsigned own = is_short ? static_cast<unsigned>(count) : 0;
    if (!is_whole) {
      share_loops<false>(site, arrived.mask, own, body_words<own_work>::of(work));
    } else if (full_warp().ballot(own != 0) != 0) {
      // Any lane may run an item, and must see what the calling lane wrote before.
      full_warp().sync();
      work.run_laid(own);
      full_warp().sync();
    }
    if (is_short || !may_start(site, from, count, work.map, work.out)) return;
    const tiled_transform<own_work> body{work, count};
    enqueue_tiles(site, task_kind::transform, body.items(), body, from);
  }
}

/// For every thread of a root.
template <class Map, class Out>
__device__ __forceinline__ void run_transform([[maybe_unused]] const task_site& site,
                                              [[maybe_unused]] u64 count,
                                              [[maybe_unused]] const transformation<Map, Out>& work,
                                              [[maybe_unused]] const origin& from) {
  if constexpr (is_valid_map<typename transformation<Map, Out>::value, Map, Out>()) {
    if (count == 0 || raise_any(site, from, check_output(work.out, count)) ||
        !may_start(site, from, count, work.map, work.out)) {
      return;
    }
    const tiled_transform<transformation<Map, Out>> body{work, count};
#pragma unroll 1
    for (u64 item = u64{blockIdx.x} * blockDim.x + threadIdx.x; item < body.items();
         item += u64{gridDim.x} * blockDim.x) {
      body(item);
    }
  }
}

/// The root of a run that is one call.
template <class Items, class Map, class Out>
__global__ void transform_root(run_state* run, run_mode mode, origin from, const Items items,
                               const Map map, const Out out) {
  run_transform({run, mode}, count_of(items), transformation_of(items, map, out), from);
}

}  // namespace cdp::detail
