// `scan`, as a pass; see scan_tasks.cuh.
#pragma once

#include <cdp/detail/workers/laid_loops.cuh>
#include <cdp/detail/workers/values.cuh>

namespace cdp::detail {

#ifndef K_ST
#define K_ST 32
#endif
#ifndef K_SW
#define K_SW 4
#endif

/// `Total` is a pointer, or `std::nullptr_t`.
template <class T, class Map, class Op, class Out, class Total>
struct prefix_pass {
  using traced_as = Map;
  using total = T;
  using words = body_words<T>;
  static constexpr unsigned slices = values_in<T>(K_ST);
  static constexpr unsigned tile_items = slices * warp_lanes;

  Map map;
  Op op;
  Out out;
  Total total_out;
  T init;

  /// Of each item, the fold from the tile's start through it.
  struct tile {
    words through[slices];
  };

  [[nodiscard]] __device__ const T& start() const { return init; }

  __device__ __forceinline__ void finish([[maybe_unused]] const T& value) const {
    if constexpr (std::is_pointer_v<Total>) put(total_out, 0, value);
  }

  __device__ __forceinline__ T load(tile& own, u64 begin, unsigned count) const {
    const unsigned lane = this_lane();
    const int left = static_cast<int>(count - lane);
    const u64 first = as_one_value(begin + lane);
    // With a test for each item, ptxas keeps only a few loads in flight.
    if (count == tile_items) {
#pragma unroll
      for (std::size_t k = 0; k < slices; ++k) own.through[k] = words::of(map(first + k * warp_lanes));
    } else {
#pragma unroll
      for (unsigned k = 0; k < slices; ++k) {
        own.through[k] = words{};
        if (has(k, left)) own.through[k] = words::of(map(first + std::size_t{k} * warp_lanes));
      }
    }
    words sum{};
#pragma unroll
    for (unsigned k = 0; k < slices; ++k) {
      if (k % slices_together == 0 && k * warp_lanes >= count) break;
      words& value = own.through[k];
      scan_runs(value, op, has(k, left) ? lane : 0);
      const words last =
          shuffle_body(full_warp(), value, min_of(count - 1 - k * warp_lanes, warp_lanes - 1));
      if (k != 0 && has(k, left)) value = words::of(op(sum.value(), value.value()));
      if (k * warp_lanes < count) sum = k == 0 ? last : words::of(op(sum.value(), last.value()));
    }
    return sum.value();
  }

  __device__ __forceinline__ void store(const tile& own, u64 begin, unsigned count,
                                        const T& before) const {
    const unsigned lane = this_lane();
    const int left = static_cast<int>(count - lane);
    const u64 first = as_one_value(begin + lane);
#pragma unroll
    for (unsigned k = 0; k < slices; ++k) {
      if (k % slices_together == 0 && k * warp_lanes >= count) break;
      // Lane 0 needs the end of the slice before.
      const words offered =
          lane == warp_lanes - 1 ? own.through[k == 0 ? 0 : k - 1] : own.through[k];
      const words earlier = shuffle_body(full_warp(), offered, (lane - 1) % warp_lanes);
      if (!has(k, left)) continue;
      put(out, first + std::size_t{k} * warp_lanes,
          k == 0 && lane == 0 ? before : static_cast<T>(op(before, earlier.value())));
    }
  }

  __device__ __forceinline__ void run_laid(bool runs, unsigned count) const {
    constexpr unsigned batch = values_in<T>(sizeof(prefix_pass) <= 64 ? K_SW : 1);
    words result = words::of(init);
    words carried{};  // In lane 0: the fold through the last slice's last item.
#pragma unroll 1
    for (laid_loops calls(count, lead_of(out)); calls.has_more();) {
      const unsigned base = calls.base();
      laid_item items[batch];
      words values[batch] = {};
#pragma unroll
      for (unsigned k = 0; k < batch; ++k) {
        items[k] = calls.next();
        const Map own = lent(map, items[k].owner());
        if (items[k].exists()) values[k] = words::of(own(items[k].number()));
      }
#pragma unroll
      for (unsigned k = 0; k < batch; ++k) {
        scan_slice(items[k], values[k], carried);
        calls.take_last(base + k * warp_lanes, values[k], result);
      }
    }
    if (runs) finish(result.value());
  }

  __device__ __forceinline__ void run_alone(unsigned count) const {
    words sum = words::of(init);
#pragma unroll 1
    for (std::size_t item = 0; item < count; ++item) {
      const T value = map(item);
      put(out, item, sum.value());
      sum = words::of(op(sum.value(), value));
    }
    finish(sum.value());
  }

 private:
  /// A branch after each slice would keep their shuffles from overlapping.
  static constexpr unsigned slices_together = 4;

  [[nodiscard]] __device__ __forceinline__ static bool has(unsigned slice, int left) {
    return static_cast<int>(slice * warp_lanes) < left;
  }

  /// Writes the item's result, and leaves in `value` the fold through it.
  __device__ __forceinline__ void scan_slice(laid_item item, words& value, words& carried) const {
    const Op own_op = lent(op, item.owner());
    const words first = shuffle_body(full_warp(), words::of(init), item.owner());
    const words seed = item.number() == 0 ? first : carried;
    const bool leads = item.exists() && item.depth() == 0;
    if (leads) value = words::of(own_op(seed.value(), value.value()));
    scan_runs(value, own_op, item.depth());
    carried = shuffle_body(full_warp(), value, (this_lane() - 1) % warp_lanes);
    const Out own_out = lent(out, item.owner());
    if (item.exists()) put(own_out, item.number(), (leads ? seed : carried).value());
  }
};

}  // namespace cdp::detail
