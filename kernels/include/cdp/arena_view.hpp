#pragma once

#include <cdp/detail/state/arena_state.hpp>

namespace cdp {

/// How full an arena was. Releasing back to it frees all that was allocated since.
class arena_mark {
 private:
  friend class arena;
  friend class arena_view;

  __host__ __device__ arena_mark(const detail::arena_state* owner, detail::u64 top)
      : owner_(owner), top_(top) {}

  const detail::arena_state* owner_;
  detail::u64 top_;
};

/// What device code captures of a cdp::arena, and gives to `allocate`. It is valid for as long as
/// the arena's memory, also after that has grown.
///
/// Call the members only while nothing else allocates from the arena, as a program can between two
/// calls on its team.
class arena_view {
 public:
  /// How full the arena is now.
  [[nodiscard]] __device__ arena_mark mark() const { return {state_, state_->use.top.word}; }

  /// Frees all that was allocated since `earlier`. A mark of another arena frees nothing.
  __device__ void release(const arena_mark& earlier) const {
    detail::u64& top = state_->use.top.word;
    if (earlier.owner_ == state_) top = detail::min_of(top, earlier.top_);
  }

  /// Frees everything.
  __device__ void reset() const { state_->use.top.word = state_->use.missing_bytes = 0; }

 private:
  friend class arena;
  friend __device__ detail::arena_state* state_of(const arena_view& view) { return view.state_; }

  explicit arena_view(detail::arena_state* state) : state_(state) {}

  detail::arena_state* state_;
};

}  // namespace cdp
