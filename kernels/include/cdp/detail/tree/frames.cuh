// A warp's frames, for `recurse`. They come in *sizes* that double their room for results. The free
// ones of a size are a stack, kept as 32 lists that take turns, so that all lanes can take or give
// one at once. A frame is given to whichever warp has run its join.
#pragma once

#include <cdp/detail/workers/tree_tasks.cuh>

namespace cdp::detail {

/// Each call is for the whole warp. A `Frame` has a `link`, and `bytes_for(size)`.
template <class Frame>
class frame_pool {
 public:
  /// For the heads of the smallest size.
  static constexpr unsigned shared_bytes = warp_lanes * sizeof(Frame*);

  __device__ __forceinline__ frame_pool(run_state* run, char* shared)
      : run_(run), smallest_(reinterpret_cast<Frame**>(shared)) {}

  /// False if the workspace is full.
  [[nodiscard]] __device__ __forceinline__ bool take(bool wants, unsigned size, Frame*& taken) {
    return for_each_size(wants, size, [&](bool is_own, unsigned each, lane_group lanes) {
      const unsigned free = full_warp().from_lane(free_, each);
      const unsigned reused = min_of(free, lanes.size());
      const u64 bytes = Frame::bytes_for(each);
      char* fresh = next_;
      if (reused != lanes.size() && !carve((lanes.size() - reused) * bytes, fresh)) return false;
      Frame** heads = heads_of(each);
      if (is_own && lanes.rank() < reused) {
        Frame*& head = heads[(free - 1 - lanes.rank()) % warp_lanes];
        taken = head;
        head = in_global(taken)->link;
      } else if (is_own) {
        taken = reinterpret_cast<Frame*>(fresh + (lanes.rank() - reused) * bytes);
      }
      if (this_lane() == each) free_ -= reused;
      return true;
    });
  }

  /// False if the workspace is full.
  [[nodiscard]] __device__ __forceinline__ bool give(bool has, unsigned size, Frame* given) {
    return for_each_size(has, size, [&](bool is_own, unsigned each, lane_group lanes) {
      if (rarely(heads_of(each) == nullptr)) {
        char* heads = nullptr;
        if (!carve(shared_bytes, heads)) return false;
        if (this_lane() == each) heads_ = reinterpret_cast<u64>(heads);
      }
      const unsigned free = full_warp().from_lane(free_, each);
      Frame** heads = heads_of(each);
      if (is_own) {
        const unsigned place = free + lanes.rank();
        Frame*& head = heads[place % warp_lanes];
        if (place >= warp_lanes) given->link = head;
        head = given;
      }
      if (this_lane() == each) free_ += lanes.size();
      return true;
    });
  }

 private:
  static constexpr unsigned least_claim = 4096;

  template <class Serve>
  [[nodiscard]] __device__ __forceinline__ static bool for_each_size(bool takes_part, unsigned size,
                                                                     const Serve& serve) {
    const lane_group warp = full_warp();
#pragma unroll 1
    for (unsigned left = warp.ballot(takes_part); left != 0;) {
      const unsigned each = warp.from_lane(size, __ffs(static_cast<int>(left)) - 1);
      const bool is_own = takes_part & (size == each);
      const lane_group lanes{warp.ballot(is_own)};
      if (!serve(is_own, each, lanes)) return false;
      left &= ~lanes.mask;
      warp.sync();
    }
    return true;
  }

  [[nodiscard]] __device__ __forceinline__ Frame** heads_of(unsigned size) const {
    if (size == 0) return smallest_;
    return static_cast<Frame**>(const_cast<void*>(as_address(full_warp().from_lane(heads_, size))));
  }

  [[nodiscard]] __device__ __forceinline__ bool carve(u64 bytes, char*& first) {
    if (bytes > left_) {
      left_ = round_up(max_of(bytes, least_claim), cell_bytes);
      const auto cell = full_warp().ask_last<unsigned>([&] { return claim_for_tree(run_, left_); });
      if (cell == no_cell) return false;
      next_ = cell_address(run_, cell);
    }
    first = next_;
    next_ += bytes;
    left_ -= bytes;
    return true;
  }

  run_state* run_;
  Frame** smallest_;
  u64 heads_ = 0;      // Lane n keeps those of size n,
  unsigned free_ = 0;  // and their number.
  char* next_ = nullptr;
  u64 left_ = 0;
};

}  // namespace cdp::detail
