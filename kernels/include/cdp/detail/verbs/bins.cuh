// `reduce_bins`. Its first step chooses a way, forks the work, and joins the rest.
//
// With few bins, each warp folds a tile of the items into a table of its own, and then a warp for
// each bin folds the tables. With many, tables would cost more than the items, and warps meet less
// often, so they fold straight into the output.
#pragma once

#include <cdp/detail/verbs/reduce.cuh>

namespace cdp::detail {

constexpr unsigned no_bin = ~0U;
constexpr u64 most_table_bytes = 32 << 10;
constexpr u64 most_tables_bytes = 8 << 20;  // Of one call, and at most an eighth of the heap.
constexpr u64 most_bin_tiles = 4096;
constexpr u64 least_bin_tile_items = 256;
constexpr unsigned most_bin_locks = 1U << 14;

/// `op` has no known identity, so a table says which of its bins have a value.
template <class T>
struct table_entry {
  body_words<T> value;
  unsigned is_set;
};

/// For a whole warp. The lowest lane of each group of `peers` gets the fold of the group's values.
template <class T, class Op>
__device__ __forceinline__ void fold_peers(body_words<T>& value, const Op& op, lane_group peers) {
  const lane_group warp = full_warp();
  const unsigned rank = peers.rank();
  const unsigned above = peers.mask >> this_lane() >> 1;
  unsigned link = this_lane() + __ffs(static_cast<int>(above));
#pragma unroll 1
  for (unsigned reach = 1; warp.ballot(reach < peers.size()) != 0; reach *= 2) {
    const body_words<T> other = shuffle_body(warp, value, link);
    link = warp.from_lane(link, link);
    if (rank % (2 * reach) == 0 && rank + reach < peers.size()) {
      value = body_words<T>::of(op(value.value(), other.value()));
    }
  }
}

enum class bins_step : std::uint8_t { choose, fill_tables, fold_tables, clear, fold_in_place };

/// A body with 32 items for each tile, as `tiled_reduction` is.
template <class T, class Map, class Op>
struct binned_reduction {
  using traced_as = Map;
  using entry = table_entry<T>;
  static constexpr bool needs_locks = sizeof(T) != alignof(T) || (sizeof(T) != 4 && sizeof(T) != 8);

  reduction<Map, Op> work;
  T init;
  T* out;
  u64 count;
  origin from;
  unsigned bins;
  bins_step step;
  u64 tile_items;
  void* memory;  // The tables, or the locks.

  [[nodiscard]] __device__ u64 traced_amount() const {
    return step == bins_step::choose ? count : 0;
  }

  template <bool Joins>
  __device__ __forceinline__ void enqueue(const task_site& site, bins_step next, u64 warps) {
    step = next;
    enqueue_tiles<Joins>(site, task_kind::reduction, warps * warp_lanes, *this, from);
  }

  __device__ __forceinline__ void operator()(context ctx, std::size_t item) const {
    const task_site& site = site_of(ctx);
    const u64 tile = item / warp_lanes;
    if (step == bins_step::choose) {
      if (item == 0) binned_reduction(*this).choose(site);
    } else if (step == bins_step::clear) {
      if (item < bins) out[item] = init;
      if (needs_locks && item < min_of(bins, most_bin_locks)) {
        static_cast<unsigned*>(memory)[item] = 0;
      }
    } else if (step == bins_step::fold_tables) {
      if (tile < bins) fold_tables(tile);
    } else if (tile * tile_items < count) {
      fold_tile(site, tile);
    }
  }

 private:
  [[nodiscard]] __device__ u64 tiles() const { return (count + tile_items - 1) / tile_items; }

  __device__ __forceinline__ void choose(const task_site& site) {
    const u64 table_bytes = u64{max_of(bins, 1U)} * sizeof(entry);
    const u64 room = min_of(most_tables_bytes, u64{site.run->layout.heap_cells()} * cell_bytes / 8);
    const bool has_tables = count != 0 && table_bytes <= min_of(most_table_bytes, room);
    const u64 least = has_tables ? max_of(least_bin_tile_items, u64{2} * bins) : warp_lanes;
    const u64 most = has_tables ? min_of(most_bin_tiles, room / table_bytes) : u64{1} << 20;
    tile_items = round_up(max_of((count + most - 1) / most, least), warp_lanes);
    if (has_tables || needs_locks) {
      const u64 entries = has_tables
                              ? tiles() * bins
                              : min_of(bins, most_bin_locks) * sizeof(unsigned) / sizeof(entry) + 1;
      memory = take_memory<entry, true>(site, entries, from);
      if (memory == nullptr) return;
    }
    const u64 first = has_tables ? tiles() : slices_of(max_of(bins, 1U));
    const u64 second = has_tables ? bins : tiles();
    enqueue<false>(site, has_tables ? bins_step::fill_tables : bins_step::clear, first);
    if (second == 0) return;
    enqueue<true>(site, has_tables ? bins_step::fold_tables : bins_step::fold_in_place, second);
  }

  __device__ __forceinline__ void fold_tile(const task_site& site, u64 tile) const {
    const lane_group warp = full_warp();
    const bool has_table = step == bins_step::fill_tables;
    entry* table = has_table ? static_cast<entry*>(memory) + tile * bins : nullptr;
#pragma unroll 1
    for (unsigned bin = this_lane(); has_table && bin < bins; bin += warp_lanes) {
      table[bin].is_set = 0;
    }

    const u64 end = min_of(count, (tile + 1) * tile_items);
#pragma unroll 1
    for (u64 at = tile * tile_items; at < end; at += warp_lanes) {
      unsigned bin = no_bin;
      body_words<T> value{};
      if (at + this_lane() < end) {
        const auto [chosen, given] = work.map(at + this_lane());
        if (static_cast<u64>(chosen) < bins) {
          bin = static_cast<unsigned>(chosen);
          value = body_words<T>::of(given);
        } else {
          raise(site, from, {cause::bin_out_of_range, static_cast<u64>(chosen), bins});
        }
      }
      warp.sync();  // Also, the table is as the last slice left it.
      lane_group peers = warp.matching(bin);
      if (bin == no_bin) peers.mask = 1U << this_lane();
      fold_peers(value, work.op, peers);
      if (bin == no_bin || peers.rank() != 0) continue;
      if (has_table) {
        table[bin] = joined(table[bin], {value, 1});
      } else {
        fold_in_place(bin, value.value());
      }
    }
  }

  [[nodiscard]] __device__ __forceinline__ entry joined(const entry& a, const entry& b) const {
    if (a.is_set == 0 || b.is_set == 0) return a.is_set != 0 ? a : b;
    return {body_words<T>::of(work.op(a.value.value(), b.value.value())), 1};
  }

  __device__ __forceinline__ void fold_tables(u64 bin) const {
    const entry* column = static_cast<const entry*>(memory) + bin;
    const auto total =
        fold_in_warp<entry>([&](std::size_t tile) { return column[tile * bins]; },
                            [&](const entry& a, const entry& b) { return joined(a, b); }, 0,
                            static_cast<unsigned>(tiles()));
    if (this_lane() == 0) out[bin] = joined({body_words<T>::of(init), 1}, total).value.value();
  }

  __device__ __forceinline__ void fold_in_place(unsigned bin, const T& value) const {
    if constexpr (needs_locks) {
      unsigned* lock = static_cast<unsigned*>(memory) + bin % most_bin_locks;
      while (atomicExch(lock, 1U) != 0) __nanosleep(100);
      fence_gpu();
      out[bin] = work.op(out[bin], value);
      fence_release();
      store_fresh(lock, 0);
    } else {
      using word = std::conditional_t<sizeof(T) == 4, unsigned, u64>;
      auto* at = reinterpret_cast<word*>(out + bin);
#pragma unroll 1
      for (word seen = load_fresh(at);;) {
        uninitialised<T> total;
        memcpy(static_cast<void*>(&total.value), &seen, sizeof seen);
        total.value = work.op(total.value, value);
        word next = 0;
        memcpy(&next, static_cast<const void*>(&total.value), sizeof next);
        const word found = atomicCAS(at, seen, next);
        if (found == seen) return;
        seen = found;
      }
    }
  }
};

template <class T, class Map, class Op>
__device__ __forceinline__ void fork_bins(const task_site& site, u64 count, u64 bins,
                                          const reduction<Map, Op>& work, const T& init, T* out,
                                          const origin& from) {
  check_reduction<T, Map, Op>();
  using mapped = std::decay_t<typename callable<void, Map, std::size_t>::result>;
#if defined(__CUDA_ARCH__)
  static_assert(std::is_class_v<mapped>,
                "cdpkit: reduce_bins' map returns a bin and a value, as cdp::binned{bin, value} or "
                "any pair.");
#endif
  if (count == 0 && bins == 0) return;
  problem found = check_captures(site, work.map);
  if (found.what == cause::none) found = check_captures(site, work.op);
  if (found.what == cause::none && bins != 0) {
    found = check_pointer(out, destination_operand, pointer_use::written);
  }
  if (count >= max_items) found = {cause::too_many_items, count};
  if (bins >= no_bin) found = {cause::too_many_bins, bins};
  if (raise_any(site, from, found)) return;
  if constexpr (std::is_class_v<mapped>) {
    binned_reduction<T, Map, Op> body{
        work, init, out, count, from, static_cast<unsigned>(bins), bins_step::choose, 0, nullptr};
    body.template enqueue<false>(site, bins_step::choose, 1);
  }
}

}  // namespace cdp::detail
