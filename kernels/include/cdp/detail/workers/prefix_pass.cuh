// `scan`, as a pass; see scan_tasks.cuh.
#pragma once

#include <cdp/detail/workers/laid_loops.cuh>
#include <cdp/detail/workers/values.cuh>

namespace cdp::detail {

/// `Total` is a pointer, or `std::nullptr_t`.
template <class T, class Map, class Op, class Out, class Total>
struct prefix_pass {
  using traced_as = Map;
  using total = T;
  using words = body_words<T>;

  // In each step of a tile, a lane has `depth` neighbouring items. It folds those by itself, which
  // spares most of the shuffles.
  static constexpr unsigned depth = values_in<T>(4);
  static constexpr unsigned steps = values_in<T>(32) / depth;
  static constexpr unsigned step_items = depth * warp_lanes;
  static constexpr unsigned tile_items = steps * step_items;

  Map map;
  Op op;
  Out out;
  Total total_out;
  T init;

  /// Of each lane's first item in a step, the fold of the tile's items before it. Of any other,
  /// that of the lane's items before it in the step.
  struct tile {
    words before[steps][depth];
  };

  [[nodiscard]] __device__ const T& start() const { return init; }

  /// The places before item 0, so that each lane's results are one aligned store.
  [[nodiscard]] __device__ unsigned lead() const { return is_packed ? lead_of(out) % depth : 0; }

  __device__ __forceinline__ void finish([[maybe_unused]] const T& value) const {
    if constexpr (std::is_pointer_v<Total>) put(total_out, 0, value);
  }

  __device__ __forceinline__ T load(tile& own, u64 begin, unsigned length) const {
    // With a test for each item, ptxas keeps only a few loads in flight.
    return is_whole(begin, length) ? load_steps(own, part<true>(*this, begin, length))
                                   : load_steps(own, part<false>(*this, begin, length));
  }

  __device__ __forceinline__ void store(const tile& own, u64 begin, unsigned length,
                                        const T& before) const {
    is_whole(begin, length) ? store_steps(own, part<true>(*this, begin, length), before)
                            : store_steps(own, part<false>(*this, begin, length), before);
  }

  __device__ __forceinline__ void run_laid(bool runs, unsigned count) const {
    constexpr unsigned batch = values_in<T>(sizeof(prefix_pass) <= 64 ? 2 : 1);
    words result = words::of(init);
    words carried{};  // In lane 0: the fold through the last slice's last item.
#pragma unroll 1
    for (laid_loops calls(count, lead_of(out)); calls.has_more();) {
      const unsigned base = calls.base();
      laid_item items[batch];
      words values[batch];
      map_next(values, map, items, calls);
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
  using element = element_or<Out, T>;
  static constexpr bool is_packed = std::is_pointer_v<Out> && depth > 1 &&
                                    sizeof(element) == alignof(element);

  [[nodiscard]] __device__ __forceinline__ bool is_whole(u64 begin, unsigned length) const {
    return length == tile_items && (begin != 0 || lead() == 0);
  }

  /// One lane's part of a tile.
  template <bool Whole>
  struct part {
    u64 first;
    unsigned length;
    int left;          // Of the tile's places, from this lane's first on.
    unsigned skipped;  // Of this lane's first places.

    __device__ __forceinline__ part(const prefix_pass& pass, u64 begin, unsigned places)
        : first(opaque(begin + u64{this_lane()} * depth - pass.lead())),
          length(Whole ? tile_items : places),
          left(static_cast<int>(places - this_lane() * depth)),
          skipped(!Whole && begin == 0 && this_lane() == 0 ? pass.lead() : 0) {}

    [[nodiscard]] __device__ u64 item(unsigned step, unsigned k) const {
      return first + (step * step_items + k);
    }
    [[nodiscard]] __device__ bool has_step(unsigned step) const {
      return step * step_items < length;
    }
    [[nodiscard]] __device__ bool reaches(unsigned step, unsigned k) const {
      return Whole || static_cast<int>(step * step_items + k) < left;
    }
    [[nodiscard]] __device__ bool has(unsigned step, unsigned k) const {
      return reaches(step, k) && (step != 0 || k >= skipped);
    }
    /// Whether no item of the lane's comes before it in the step.
    [[nodiscard]] __device__ bool starts(unsigned step, unsigned k) const {
      return k <= (step == 0 ? skipped : 0);
    }
  };

  [[nodiscard]] __device__ __forceinline__ words joined(const words& a, const words& b) const {
    return words::of(op(a.value(), b.value()));
  }

  template <class Part>
  __device__ __forceinline__ void map_steps(tile& own, const Part& at) const {
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
#pragma unroll
      for (unsigned k = 0; k < depth; ++k) {
        own.before[step][k] = words{};
        if (at.has(step, k)) own.before[step][k] = words::of(map(at.item(step, k)));
      }
    }
  }

  template <class Part>
  __device__ __forceinline__ T load_steps(tile& own, const Part& at) const {
    map_steps(own, at);
    const unsigned lane = this_lane();
    words sum{};
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      if (!at.has_step(step)) break;
      words(&values)[depth] = own.before[step];
      words through = values[0];
#pragma unroll
      for (unsigned k = 1; k < depth; ++k) {
        const words value = values[k];
        values[k] = through;
        if (at.reaches(step, k)) through = at.starts(step, k) ? value : joined(through, value);
      }
      scan_runs(through, op, at.reaches(step, 0) ? lane : 0);
      const unsigned last_lane =
          min_of((at.length - 1 - step * step_items) / depth, warp_lanes - 1);
      const words last = shuffle_body(full_warp(), through, last_lane);
      values[0] = shuffle_body(full_warp(), through, (lane - 1) % warp_lanes);
      if (step != 0 && at.reaches(step, 0)) {
        values[0] = opaque(lane) == 0 ? sum : joined(sum, values[0]);
      }
      sum = step == 0 ? last : joined(sum, last);
    }
    return sum.value();
  }

  template <class Part>
  __device__ __forceinline__ void store_steps(const tile& own, const Part& at,
                                              const T& before) const {
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      if (!at.reaches(step, 0)) return;
      words results[depth];
      results[0] = words::of(before);
      if (step != 0 || this_lane() != 0) results[0] = joined(results[0], own.before[step][0]);
#pragma unroll
      for (unsigned k = 1; k < depth; ++k) {
        results[k] = results[0];
        if (at.reaches(step, k) && !at.starts(step, k)) {
          results[k] = joined(results[0], own.before[step][k]);
        }
      }
      if (is_packed && at.has(step, 0) && at.has(step, depth - 1)) {
        store_packed(at.item(step, 0), results);
        continue;
      }
#pragma unroll
      for (unsigned k = 0; k < depth; ++k) {
        if (at.has(step, k)) put(out, at.item(step, k), results[k].value());
      }
    }
  }

  __device__ __forceinline__ void store_packed(
      [[maybe_unused]] u64 first, [[maybe_unused]] const words (&results)[depth]) const {
    if constexpr (is_packed) {
      constexpr std::size_t bytes = depth * sizeof(element);
      using unit = std::conditional_t<
          bytes == 16, uint4,
          std::conditional_t<bytes == 8, uint2,
                             std::conditional_t<bytes == 4, unsigned, std::uint16_t>>>;
      unit packed;
#pragma unroll
      for (unsigned k = 0; k < depth; ++k) {
        const auto value = static_cast<element>(results[k].value());
        memcpy(reinterpret_cast<char*>(&packed) + k * sizeof value,
               static_cast<const void*>(&value), sizeof value);
      }
      *reinterpret_cast<unit*>(out + first) = packed;
    }
  }

  /// Writes the item's result, and leaves in `value` the fold through it.
  __device__ __forceinline__ void scan_slice(laid_item item, words& value, words& carried) const {
    const Op own_op = lent(op, item.owner()).value();
    const words first = shuffle_body(full_warp(), words::of(init), item.owner());
    const words seed = item.number() == 0 ? first : carried;
    const bool leads = item.exists() && item.depth() == 0;
    if (leads) value = words::of(own_op(seed.value(), value.value()));
    scan_runs(value, own_op, item.depth());
    carried = shuffle_body(full_warp(), value, (this_lane() - 1) % warp_lanes);
    const Out own_out = lent(out, item.owner()).value();
    if (item.exists()) put(own_out, item.number(), (leads ? seed : carried).value());
  }
};

}  // namespace cdp::detail
