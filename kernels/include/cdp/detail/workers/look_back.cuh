// How a tile of a long scan learns the fold of all that comes before it.
//
// A warp takes the next tile by ticket, so it waits only for warps that are running. Tiles form
// *groups* of 32, and groups form *rounds* of 32. A tile folds the totals of the earlier tiles of
// its group. It then folds those of the earlier groups of its round, onto what the last round has
// left. That order is fixed, so a result has the same bits on every run.
//
// Rounds take turns with a few rows of a *board*, so any count needs little memory.
#pragma once

#include <cdp/detail/workers/laid_loops.cuh>

namespace cdp::detail {

/// `Width` is the tiles of a group, and the groups of a round.
template <class T, unsigned Width = warp_lanes, unsigned Rows = 8>
class look_back {
 public:
  /// The size of the board.
  [[nodiscard]] __host__ __device__ static unsigned words_for(u64 tiles) {
    const u64 entries = tiles + ((tiles - 1) / round_tiles + 1) * Width;
    return head_words + static_cast<unsigned>(min_of(entries, Rows * row_entries)) * entry_words;
  }

  /// For a whole warp: takes the next tile, which may be past the last. With no board, it has the
  /// first. `*tickets` starts at 0, and may be the board's first word. The warp with the first
  /// ticket clears the rest.
  __device__ __forceinline__ look_back(u64* tickets, u64* board, u64 tiles)
      : board_(in_global(board)), tiles_(tiles) {
    if (board == nullptr) return;
    const lane_group warp = full_warp();
    u64 seen = 0;
    if (this_lane() == 0) seen = add_acquire(tickets, 1);
    tile_ = warp.from_lane(seen, 0) % is_clear;
    if (tile_ >= tiles) return;
    if (rarely(tile_ == 0)) {
#pragma unroll 4
      for (unsigned w = read_word + this_lane(); w < words_for(tiles); w += warp_lanes) {
        store_fresh(board_ + w, 0);
      }
      warp.sync();
      if (this_lane() == 0) add_release(tickets, is_clear);
    } else {
      while (rarely(warp.ballot(seen >= is_clear) == 0)) {
        __nanosleep(4 * pause_ns);
        if (this_lane() == 0) seen = load_acquire(tickets);
      }
    }
    warp.sync();
    // Asked now, so that the answer comes with the tile's items.
    if (reads_due() != 0) reads_ = load_fresh(read_count());
  }

  [[nodiscard]] __device__ u64 tile() const { return tile_; }

  /// For the whole warp, with its tile's `total`: the fold of `init` and all earlier tiles.
  template <class Op>
  [[nodiscard]] __device__ __forceinline__ T exchange(const T& init, const T& total, const Op& op) {
    const auto round = static_cast<unsigned>(tile_ / round_tiles);
    const auto group = static_cast<unsigned>(tile_ % round_tiles / Width);
    const auto place = static_cast<unsigned>(tile_ % Width);
    const bool is_followed = tile_ + 1 != tiles_;
    const bool ends_group = place == Width - 1 && is_followed;
    const unsigned first_sibling = Width + group * Width;

    while (rarely(!full_warp().all(reads_ >= reads_due()))) {
      __nanosleep(pause_ns);
      reads_ = load_fresh(read_count());
    }
    if (place != Width - 1) post(round, first_sibling + place, total);
    body_words<T> siblings = body_words<T>::of(total);
    collect(round, first_sibling + this_lane(), this_lane() < place, siblings);
    scan_runs(siblings, op, this_lane() <= place ? this_lane() : 0);
    const T group_total = shuffle_body(full_warp(), siblings, place).value();
    if (ends_group && group != Width - 1) post(round, group + 1, group_total);

    // Entry 0 is what the last round has left.
    body_words<T> groups = body_words<T>::of(init);
    collect(round, this_lane(), this_lane() <= group && (round | this_lane()) != 0, groups);
    // No fence: the loads have returned before the loop that waits for them ends.
    if (this_lane() == 0 && (u64{round} + Rows) * round_tiles < tiles_) {
      add_without_result(board_ + read_word + round % Rows, 1);
    }
    scan_runs(groups, op, this_lane() <= group ? this_lane() : 0);
    const T before_group = shuffle_body(full_warp(), groups, group).value();
    if (ends_group && group == Width - 1) post(round + 1, 0, op(before_group, group_total));
    if (place == 0) return before_group;
    return op(before_group, shuffle_body(full_warp(), siblings, place - 1).value());
  }

 private:
  static constexpr unsigned round_tiles = Width * Width;
  static constexpr unsigned row_entries = Width + round_tiles;  // The groups', then the tiles'.
  static constexpr unsigned entry_words = body_words<T>::count;

  // The board starts with a line for the tickets, and then for each row the count of tiles that
  // have read it.
  static constexpr unsigned read_word = 16;
  static constexpr unsigned head_words = 32;
  static constexpr u64 is_clear = u64{1} << 62;  // Added to the tickets.
  static_assert(read_word + Rows <= head_words);

  static constexpr unsigned pause_ns = 100;  // A thousand warps may be reading one line.

  /// Each word of it carries its round, so it cannot be taken torn or stale.
  [[nodiscard]] __device__ __forceinline__ u64* entry(unsigned round, unsigned number) const {
    const unsigned offset = head_words + (round % Rows * row_entries + number) * entry_words;
    return board_ + offset;
  }

  // A tile may post in a row once all the tiles of the round that last had it have read it. Lane 0
  // asks that of its own round's row, and lane 1 of the next tile's.

  [[nodiscard]] __device__ __forceinline__ unsigned asked_round() const {
    return static_cast<unsigned>(min_of(tile_ + this_lane(), tiles_ - 1) / round_tiles);
  }
  [[nodiscard]] __device__ __forceinline__ u64 reads_due() const {
    return this_lane() < 2 ? u64{asked_round() / Rows} * round_tiles : 0;
  }
  [[nodiscard]] __device__ __forceinline__ const u64* read_count() const {
    return board_ + read_word + asked_round() % Rows;
  }

  __device__ __forceinline__ void post(unsigned round, unsigned number, const T& value) const {
    if (this_lane() != 0) return;
    const body_words<T> words = body_words<T>::of(value);
#pragma unroll
    for (unsigned w = 0; w < entry_words; ++w) {
      store_fresh(entry(round, number) + w, posted_word::of(round + 1, words.word[w]).word);
    }
  }

  /// Waits for the entries of the lanes that `want` one.
  __device__ __forceinline__ void collect(unsigned round, unsigned number, bool wants,
                                          body_words<T>& value) const {
#pragma unroll 1
    for (;;) {
      if (wants) {
        wants = false;
#pragma unroll
        for (unsigned w = 0; w < entry_words; ++w) {
          const posted_word seen{load_fresh(entry(round, number) + w)};
          value.word[w] = seen.value();
          wants |= seen.post() != round + 1;
        }
      }
      if (full_warp().all(!wants)) return;
      __nanosleep(pause_ns);
    }
  }

  u64* board_;
  u64 tiles_;
  u64 tile_ = 0;
  u64 reads_ = 0;
};

}  // namespace cdp::detail
