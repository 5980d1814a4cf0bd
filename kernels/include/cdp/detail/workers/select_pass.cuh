// `select`, as a pass whose total is a count; see scan_tasks.cuh.
#pragma once

#include <cdp/detail/workers/laid_loops.cuh>
#include <cdp/detail/workers/values.cuh>

namespace cdp::detail {

struct add_counts {
  __device__ __forceinline__ u64 operator()(u64 a, u64 b) const { return a + b; }
};

template <class Keep>
struct as_test {
  Keep keep;
  __device__ __forceinline__ bool operator()(std::size_t item) const {
    return static_cast<bool>(keep(item));
  }
};

template <class Keep, class Map, class Out, class Count>
struct select_pass {
  using traced_as = Keep;
  using total = u64;
  using value = element_or<Out, typename mapped_by<Map>::type>;
  using words = body_words<value>;
  static constexpr unsigned tile_items = 32 * warp_lanes;

  Keep keep;
  Map map;
  Out out;
  Count* count_out;
  add_counts op;

  /// No value is mapped until its place is known, so a tile waits in one register.
  struct tile {
    unsigned kept;  // A bit for each slice.
  };

  [[nodiscard]] __device__ static u64 start() { return 0; }
  [[nodiscard]] __device__ static unsigned lead() { return 0; }
  __device__ __forceinline__ void finish(u64 count) const { put(count_out, 0, count); }

  __device__ __forceinline__ u64 load(tile& own, u64 begin, unsigned count) const {
    constexpr unsigned batch = 16;
    own.kept = 0;
#pragma unroll 1
    for (unsigned slice = 0; slice * warp_lanes < count; slice += batch) {
      const u64 first = opaque(begin + (slice * warp_lanes + this_lane()));
      unsigned kept = 0;
      // With no test between them, the calls' loads are in flight together.
      if ((slice + batch) * warp_lanes <= count) {
#pragma unroll
        for (unsigned k = 0; k < batch; ++k) {
          kept |= (keep(first + std::size_t{k} * warp_lanes) ? 1U : 0U) << k;
        }
      } else {
#pragma unroll 2
        for (unsigned k = 0; (slice + k) * warp_lanes + this_lane() < count; ++k) {
          kept |= (keep(first + std::size_t{k} * warp_lanes) ? 1U : 0U) << k;
        }
      }
      own.kept |= kept << slice;
    }
    return full_warp().sum(__popc(own.kept));
  }

  __device__ __forceinline__ void store(const tile& own, u64 begin, unsigned count,
                                        u64 before) const {
    constexpr unsigned batch = values_in<value>(16);
    unsigned written = 0;
#pragma unroll 1
    for (unsigned slice = 0; slice * warp_lanes < count; slice += batch) {
      const u64 first = opaque(begin + (slice * warp_lanes + this_lane()));
      const unsigned kept = own.kept >> slice;
      words values[batch] = {};
#pragma unroll
      for (unsigned k = 0; k < batch; ++k) {
        if ((kept >> k & 1U) == 0) continue;
        values[k] = words::of(map(first + std::size_t{k} * warp_lanes));
      }
#pragma unroll
      for (unsigned k = 0; k < batch; ++k) {
        const bool is_kept = (kept >> k & 1U) != 0;
        const lane_group writers{full_warp().ballot(is_kept)};
        const u64 place = opaque(before + (written + writers.rank()));
        if (is_kept) put(out, place, values[k].value());
        written += writers.size();
      }
    }
  }

  __device__ __forceinline__ void run_laid(bool runs, unsigned count) const {
    constexpr unsigned batch = values_in<value>(sizeof(select_pass) <= 64 ? 4 : 1);
    body_words<unsigned> result{};
    unsigned carried = 0;  // What the call of the last slice's last item has kept so far.
#pragma unroll 1
    for (laid_loops calls(count); calls.has_more();) {
      const unsigned base = calls.base();
      laid_item items[batch];
      body_words<bool> tests[batch];
      words values[batch];
      map_next(tests, as_test<Keep>{keep}, items, calls);
      const auto is_kept = [&](unsigned k) { return tests[k].word[0] != 0; };
      map_laid(values, map, items, is_kept);
#pragma unroll
      for (unsigned k = 0; k < batch; ++k) {
        const unsigned call_and_above = ~0U << (this_lane() - items[k].depth());
        const unsigned through =
            count_through(full_warp().ballot(is_kept(k)) & call_and_above, this_lane()) +
            (items[k].is_carried() ? carried : 0);
        const Out own = lent(out, items[k].owner()).value();
        if (is_kept(k)) put(own, through - 1, values[k].value());
        carried = full_warp().from_last(through);
        calls.take_last(base + k * warp_lanes, body_words<unsigned>::of(through), result);
      }
    }
    if (runs) finish(result.value());
  }

  __device__ __forceinline__ void run_alone(unsigned count) const {
    unsigned written = 0;
#pragma unroll 1
    for (std::size_t item = 0; item < count; ++item) {
      if (keep(item)) put<Out, value>(out, written++, map(item));
    }
    finish(written);
  }
};

}  // namespace cdp::detail
