#pragma once

#include <algorithm>
#include <cdp/arena_view.hpp>
#include <cdp/detail/cuda/device_scope.hpp>
#include <cdp/detail/memory/buffer.hpp>
#include <cstddef>
#include <vector>

namespace cdp {

/// Device memory that you own, and that device code allocates from: `ctx.allocate<T>(view, n)`.
/// What it gives stays until the arena is reset or destroyed, across runs and executors.
///
/// It is for runs on the GPU that was current when it was made. Move-only. Each member that takes a
/// source_location first waits for all work on that GPU, and throws cdp::error if CUDA fails.
class arena {
 public:
  /// Throws cdp::error if the memory cannot be had.
  explicit arena(std::size_t bytes, source_location where = source_location::current())
      : state_(1, where) {
    detail::require(cudaGetDevice(&device_), "creating an arena", where);
    add_piece((std::max)(bytes, std::size_t{1}), where);
    reset(where);
  }

  arena(arena&&) noexcept = default;
  arena& operator=(arena&&) noexcept = default;
  ~arena() = default;

  // The compiler shows the line, and so says what to write.
  arena(const arena&) = delete;  // Capture its view().
  arena& operator=(const arena&) = delete;

  /// What device code captures. A kernel's parameter or a functor's member converts by itself.
  [[nodiscard]] arena_view view() const& { return arena_view(state()); }

  /// Its `view()`.
  operator arena_view() const& { return view(); }

  /// A temporary would be freed before its view could be used.
  [[nodiscard]] arena_view view() const&& = delete;
  operator arena_view() const&& = delete;

  /// All that it has, used or not.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return bytes_before(pieces_.size()); }

  /// With the ends of any pieces that an allocation did not fit in.
  [[nodiscard]] std::size_t used_bytes(source_location where = source_location::current()) const {
    const detail::arena_place top = read(where).top;
    return bytes_before(top.piece()) + detail::min_of(top.offset(), pieces_[top.piece()].size());
  }

  /// The sum of the allocations that it has refused since it was last reset or grown.
  [[nodiscard]] std::size_t missing_bytes(
      source_location where = source_location::current()) const {
    return read(where).missing_bytes;
  }

  /// How full it is now.
  [[nodiscard]] arena_mark mark(source_location where = source_location::current()) const {
    return {state(where), read(where).top.word};
  }

  /// Frees all that was allocated since `earlier`. Throws cdp::error if that is another arena's.
  void release(const arena_mark& earlier, source_location where = source_location::current()) {
    if (earlier.owner_ != state(where)) {
      detail::throw_bad_argument(
          "release", where,
          "was given a mark of another arena. Take one with this arena's mark().");
    }
    detail::arena_use use = read(where);
    use.top.word = (std::min)(use.top.word, earlier.top_);
    copy(&state()->use, &use, sizeof use, where);
  }

  /// Frees everything, and keeps the memory.
  void reset(source_location where = source_location::current()) {
    const detail::arena_use none{};
    copy(&state(where)->use, &none, sizeof none, where);
  }

  /// Adds a piece of `bytes`. Nothing moves, so pointers, views and marks stay valid, but no one
  /// allocation can span two pieces. If it throws, the arena is as it was.
  void grow(std::size_t bytes, source_location where = source_location::current()) {
    detail::arena_use use = read(where);
    if (bytes == 0) return;
    if (pieces_.size() == detail::max_arena_pieces) {
      detail::throw_bad_argument("grow", where,
                                 "would give the arena more than 255 pieces. Grow it in larger "
                                 "steps, such as by its size_bytes().");
    }
    add_piece(bytes, where);
    use.missing_bytes = 0;
    copy(&state()->use, &use, sizeof use, where);
  }

 private:
  struct memory_kind : detail::device_kind {
    static constexpr const char* name = "arena";
  };

  [[nodiscard]] detail::arena_state* state(
      source_location where = source_location::current()) const {
    if (state_.empty()) {
      detail::throw_bad_argument("the arena", where,
                                 "has been moved from. Use the one that it was moved to.");
    }
    return const_cast<detail::arena_state*>(state_.data());
  }

  [[nodiscard]] std::size_t bytes_before(std::size_t piece) const {
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < piece; ++i) bytes += pieces_[i].size();
    return bytes;
  }

  /// It waits on both sides, because runs may be in streams that the default one does not order.
  void copy(void* to, const void* from, std::size_t bytes, source_location where) const {
    const detail::device_scope scope(device_);
    detail::require(cudaDeviceSynchronize(), "using an arena", where);
    detail::require(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "using an arena", where);
    detail::require(cudaDeviceSynchronize(), "using an arena", where);
  }

  [[nodiscard]] detail::arena_use read(source_location where) const {
    detail::arena_use use{};
    copy(&use, &state(where)->use, sizeof use, where);
    return use;
  }

  void add_piece(std::size_t bytes, source_location where) {
    const detail::device_scope scope(device_);
    // Rounding up must not wrap.
    pieces_.emplace_back((std::max)(bytes, detail::round_up(bytes, detail::arena_alignment)),
                         where);
    detail::arena_pieces table{};
    for (auto& piece : pieces_) table.list[table.count++] = {piece.data(), piece.size()};
    table.total_bytes = size_bytes();
    copy(&state()->pieces, &table, sizeof table, where);
  }

  detail::buffer<detail::arena_state, memory_kind> state_;
  std::vector<detail::buffer<char, memory_kind>> pieces_;
  int device_ = 0;
};

}  // namespace cdp
