// What a thread has been promised to see.
//
// Every thread that ever runs has a number, and those of a warp, a block or a grid are neighbours.
// So a vector clock is a few spans of numbers, however many threads there are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

namespace sim {

using u64 = std::uint64_t;

constexpr u64 for_ever = ~u64{0};

class clock {
 public:
  /// All that threads `begin` up to `end` did until `time`.
  struct span {
    u64 begin;
    u64 end;
    u64 time;
  };

  clock() = default;
  explicit clock(span only) : spans_(std::make_shared<const list>(1, only)) {}

  [[nodiscard]] bool is_empty() const { return !spans_; }
  [[nodiscard]] bool is_copy_of(const clock& other) const { return spans_ == other.spans_; }

  [[nodiscard]] bool covers(u64 thread, u64 time) const {
    if (!spans_) return false;
    const auto found = std::partition_point(spans_->begin(), spans_->end(),
                                            [=](const span& each) { return each.end <= thread; });
    return found != spans_->end() && found->begin <= thread && found->time >= time;
  }

  void join(const clock& other) {
    if (!spans_) spans_ = other.spans_;
    if (other.is_empty() || is_copy_of(other)) return;
    list joined;
    joined.reserve(spans_->size() + other.spans_->size() + 1);
    cursor one{*spans_};
    cursor two{*other.spans_};
    for (u64 at = 0; at != for_ever;) {
      const span a = one.from(at);
      const span b = two.from(at);
      const span both{at, std::min(a.end, b.end), std::max(a.time, b.time)};
      if (!joined.empty() && joined.back().end == at && joined.back().time == both.time) {
        joined.back().end = both.end;
      } else if (both.time != 0) {
        joined.push_back(both);
      }
      at = both.end;
    }
    spans_ = std::make_shared<const list>(std::move(joined));
  }

 private:
  using list = std::vector<span>;  // In order, and apart.

  struct cursor {
    const list& spans;
    std::size_t next = 0;

    /// The span that starts at `at`. A gap is one whose time is 0.
    span from(u64 at) {
      while (next != spans.size() && spans[next].end <= at) ++next;
      if (next == spans.size()) return {at, for_ever, 0};
      return spans[next].begin > at ? span{at, spans[next].begin, 0} : spans[next];
    }
  };

  std::shared_ptr<const list> spans_;
};

}  // namespace sim
