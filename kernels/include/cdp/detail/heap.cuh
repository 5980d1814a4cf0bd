// The workspace's free memory, as the threads of a wave claim it. Queue pages and `allocate` take
// it from the bottom, for the rest of the run. `scratch` takes it from the top; see
// scratch_list.cuh.
#pragma once

#include <cdp/detail/lanes.cuh>
#include <cdp/detail/min_max.hpp>
#include <cdp/detail/raise.cuh>

namespace cdp::detail {

constexpr unsigned no_grain = ~0U;

__device__ __forceinline__ char* grain_address(run_state* run, unsigned grain) {
  return reinterpret_cast<char*>(run) + std::size_t{grain} * grain_bytes;
}

/// For `threads` threads together, of which this is number `thread`.
__device__ inline void poison_grains(run_state* run, unsigned first, u64 grains, unsigned thread,
                                     unsigned threads) {
  auto* words = reinterpret_cast<uint4*>(grain_address(run, first));
#pragma unroll 1
  for (u64 i = thread; i < grains * (grain_bytes / sizeof(uint4)); i += threads) {
    words[i] = make_uint4(poison_word, poison_word, poison_word, poison_word);
  }
}

__device__ __forceinline__ unsigned bottom_of(u64 claimed) {
  return static_cast<unsigned>(claimed);
}
__device__ __forceinline__ unsigned top_of(u64 claimed) { return claimed >> 32; }

__device__ __forceinline__ bool has_room(const run_state* run, u64 claimed, u64 grains) {
  return u64{bottom_of(claimed)} + top_of(claimed) + grains <= run->layout.heap_grains();
}

/// Claims from either end, and returns the first grain, or `no_grain`. Both ends are in one word,
/// so one atomic decides. A claim that fails still counts, which makes every later one fail too.
template <bool FromTop>
__device__ __forceinline__ unsigned claim_grains(run_state* run, u64 grains) {
  // Every thread of the GPU could overshoot by this much at once without a carry between the ends.
  // Larger claims of one wave are first held to the heap's size in all.
  constexpr u64 small_claim = 2048;
  if (!has_room(run, load_fresh(&run->claimed), grains) ||
      (grains > small_claim && !has_room(run, 0, atomicAdd(&run->large_claims, grains) + grains))) {
    atomicAdd(&run->grains_refused, grains);
    return no_grain;
  }
  const u64 before = atomicAdd(&run->claimed, grains << (FromTop ? 32 : 0));
  if (!has_room(run, before, grains)) return no_grain;
  const workspace_layout& layout = run->layout;
  return FromTop ? layout.scratch_grain(top_of(before) + grains)
                 : layout.first_grain + bottom_of(before);
}

/// From the gap that released scratch has left, if that fits, or else from the top.
__device__ __forceinline__ unsigned claim_scratch(run_state* run, u64 grains) {
  const u64 gap_end = run->gap_end;
  if (load_fresh(&run->gap_next) + grains <= gap_end) {
    const u64 end = atomicAdd(&run->gap_next, grains) + grains;
    if (end <= gap_end) return run->layout.scratch_grain(end);
  }
  return claim_grains<true>(run, grains);
}

/// Room for `count` of `T`, with one claim for the lanes that arrive together. Null if none.
template <class T, bool Scratch>
__device__ __forceinline__ T* take_memory(const task_site& site, u64 count, const origin& from) {
  static_assert(alignof(T) <= grain_bytes,
                "cdpkit: workspace memory is aligned to at most 256 bytes; align the type less.");
  constexpr u64 alignment = alignof(T) < 16 ? 16 : alignof(T);
  constexpr u64 too_many = (u64{1} << 44) / sizeof(T);
  run_state* run = site.run;
  // Only the scheduler can note when it is to be released.
  if (Scratch) leave_resident(site);

  const lane_group group{__activemask()};
  const u64 bytes = round_up(min_of(count, too_many) * sizeof(T), alignment);
  const u64 through = group.inclusive_sum(bytes);
  const auto grain = group.ask_last<unsigned>([&] {
    const u64 grains = round_up(through, grain_bytes) / grain_bytes;
    if (grains == 0) return run->layout.first_grain;
    return Scratch ? claim_scratch(run, grains) : claim_grains<false>(run, grains);
  });
  if (grain != no_grain) return reinterpret_cast<T*>(grain_address(run, grain) + (through - bytes));
  raise(site, from,
        count >= too_many
            ? problem{cause::too_many_elements, count, sizeof(T)}
            : problem{cause::workspace_full, run->schedule.stack_size, count * sizeof(T)});
  return nullptr;
}

}  // namespace cdp::detail
