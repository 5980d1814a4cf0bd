// The short calls of a whole warp, laid end to end, so that it can walk them a slice at a time.
#pragma once

#include <cdp/detail/workers/share.cuh>

namespace cdp::detail {

/// For a whole warp: the `value` of lane `owner`.
template <class T>
__device__ __forceinline__ body_words<T> lent(const T& value, unsigned owner) {
  const body_words<T> own = body_words<T>::of(value);
  return std::is_empty_v<T> ? own : shuffle_body(full_warp(), own, owner);
}

/// For a whole warp: each lane's `value` becomes the fold, in order, of those of the `depth` lanes
/// below it and its own.
template <class T, class Op>
__device__ __forceinline__ void scan_runs(body_words<T>& value, const Op& op, unsigned depth) {
#pragma unroll
  for (unsigned reach = 1; reach < warp_lanes; reach *= 2) {
    body_words<T> earlier;
#pragma unroll
    for (unsigned w = 0; w < body_words<T>::count; ++w) {
      earlier.word[w] = full_warp().from_below(value.word[w], reach);
    }
    if (reach <= opaque(depth)) value = body_words<T>::of(op(earlier.value(), value.value()));
  }
}

/// One lane's item of a slice, in one register.
struct laid_item {
  static constexpr unsigned none = ~0U;
  unsigned word;

  [[nodiscard]] __device__ bool exists() const { return word != none; }
  [[nodiscard]] __device__ unsigned owner() const { return word % warp_lanes; }
  [[nodiscard]] __device__ unsigned number() const { return word / warp_lanes; }

  /// How many lanes below this one have items of the same call.
  [[nodiscard]] __device__ unsigned depth() const {
    return exists() ? min_of(number(), this_lane()) : 0;
  }

  /// Whether its call began in an earlier slice.
  [[nodiscard]] __device__ bool is_carried() const { return exists() && number() > this_lane(); }
};

/// Every lane makes every call.
class laid_loops {
 public:
  /// `count` is that of this lane's call, or 0. The first slice leaves out the `lead` of the first
  /// call's lane.
  __device__ __forceinline__ explicit laid_loops(unsigned count, unsigned lead = 0) {
    const lane_group warp = full_warp();
    body_words<unsigned> end{{count}};
    scan_runs(end, [](unsigned a, unsigned b) { return a + b; }, this_lane());
    total_ = warp.from_last(end.value());
    first_ = count != 0 ? end.value() - count : never;
    last_ = count != 0 ? end.value() - 1 : never;
    origin_ = this_lane() - first_ * warp_lanes;
    const unsigned owners = warp.ballot(count != 0);
    if (owners != whole_warp) {
      // Moving call k to lane k saves looking for its owner for every slice.
      origin_ = warp.from_lane(origin_, nth_set_bit(owners, this_lane()));
    }
    base_ = 0 - warp.from_lane(lead, (__ffs(static_cast<int>(owners)) - 1) % warp_lanes);
  }

  [[nodiscard]] __device__ bool has_more() const {
    return static_cast<int>(base_) < static_cast<int>(total_);
  }

  /// Where the next slice starts.
  [[nodiscard]] __device__ unsigned base() const { return base_; }

  [[nodiscard]] __device__ __forceinline__ laid_item next() {
    const lane_group warp = full_warp();
    const unsigned starts = warp.starts_in_slice(first_ - base_);
    const unsigned call = (begun_ + count_through(starts, this_lane()) - 1) % warp_lanes;
    const unsigned place = base_ + this_lane();
    const unsigned word = warp.from_lane(origin_, call) + place * warp_lanes;
    begun_ += __popc(starts);
    base_ += warp_lanes;
    return {place < total_ ? word : laid_item::none};
  }

  /// If this lane's call ends in the slice from `base`, `result` becomes its last item's `value`.
  template <class T>
  __device__ __forceinline__ void take_last(unsigned base, const body_words<T>& value,
                                            body_words<T>& result) const {
    const body_words<T> found = shuffle_body(full_warp(), value, (last_ - base) % warp_lanes);
    if (last_ - base < warp_lanes) result = found;
  }

  /// The same for whatever part of its call lies in that slice. False if none does.
  template <class T>
  __device__ __forceinline__ bool take_part(unsigned base, const body_words<T>& value,
                                            body_words<T>& part) const {
    part = shuffle_body(full_warp(), value, min_of(last_ - base, warp_lanes - 1));
    return first_ < base + warp_lanes && last_ >= base;
  }

 private:
  static constexpr unsigned never = 1U << 31;

  unsigned total_;
  unsigned first_;   // Where this lane's call starts,
  unsigned last_;    // and ends.
  unsigned origin_;  // In lane k: the `laid_item` that call k would have at place 0.
  unsigned base_;
  unsigned begun_ = 0;
};

/// For a whole warp: calls the `function` of each item's owner, for the items that are `wanted`.
///
/// Where ptxas cannot tell that the warp is whole, it branches at each shuffle, and would wait for
/// a load before it goes on. So all the shuffles come first.
template <class T, unsigned Batch, class Function, class Wanted>
__device__ __forceinline__ void map_laid(body_words<T> (&values)[Batch], const Function& function,
                                         const laid_item (&items)[Batch], const Wanted& wanted) {
  body_words<Function> functions[Batch];
#pragma unroll
  for (unsigned k = 0; k < Batch; ++k) functions[k] = lent(function, items[k].owner());
#pragma unroll
  for (unsigned k = 0; k < Batch; ++k) {
    values[k] = body_words<T>{};
    if (wanted(k)) {
      values[k] = body_words<T>::of(functions[k].value()(std::size_t{items[k].number()}));
    }
  }
}

/// The same for the next slices of `calls`, whose `items` it fills in.
template <class T, unsigned Batch, class Function>
__device__ __forceinline__ void map_next(body_words<T> (&values)[Batch], const Function& function,
                                         laid_item (&items)[Batch], laid_loops& calls) {
#pragma unroll
  for (laid_item& item : items) item = calls.next();
  map_laid(values, function, items, [&](unsigned k) { return items[k].exists(); });
}

}  // namespace cdp::detail
