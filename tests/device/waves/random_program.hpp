// A seeded program of forks, continuations, sequences and copies, made while the host runs it as
// the sequential program of docs/guide.md.
//
// Each cell is written once, from cells that its task has been promised, and mostly from the newest
// of those. So a task that is lost, runs twice or runs early leaves a wrong cell.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/random.hpp"

namespace random_program {

using cell = unsigned long long;

/// Those before `plain_body` take a context. `steps`, and those from `copy` on, are always forks.
enum class kind : std::uint8_t {
  first_body,
  second_body,
  blocks,
  kernel,
  steps,
  plain_body,
  plain_kernel,
  copy,
  fill,
  reduce,
  scan,
};

constexpr unsigned kinds = 11;

constexpr unsigned sequence_steps = 3;

/// Writes `count` cells from `first`. A reduction writes one, from `count` at `source`.
struct call {
  kind what;
  bool joins;
  unsigned first;
  unsigned count;
  unsigned source;
};

/// The task that writes the cell of the same number.
struct task {
  unsigned reads[2];
  unsigned first_call;
  unsigned calls;
};

__host__ __device__ inline cell value_of(unsigned number, const task& self, const cell* cells) {
  return support::random_bits(cells[self.reads[0]] + 3 * cells[self.reads[1]], number);
}

/// A call of a program, and the cell that stands in for its caller's.
struct team_call {
  call made;
  unsigned own;
};

struct program_shape {
  unsigned calls;
  bool needs_children;
};

class model {
 public:
  static constexpr unsigned given_cells = 20000;

  std::vector<cell> cells;  // As the run must leave them.
  std::vector<task> tasks;
  std::vector<call> calls;
  call root{};
  std::vector<team_call> team_calls;  // In place of the root.
  unsigned waves = 0;

  /// Calls have up to about `widest` items.
  model(std::uint64_t seed, unsigned most_waves, unsigned widest) : model(seed, widest) {
    most_waves_ = most_waves;
    root = {kind::first_body, false, given_cells, 1 + below(70), 0};
    add_cells(root.count);
    run({root}, 0);
  }

  /// Each call of a program is promised all that came before.
  model(std::uint64_t seed, program_shape shape, unsigned widest) : model(seed, widest) {
    needs_children_ = shape.needs_children;
    while (team_calls.size() < shape.calls) {
      most_waves_ = waves + (below(2) == 0 ? 0 : below(12));
      const unsigned own = any_promised_cell();
      const kind what = below(3) == 0 ? kind::first_body : static_cast<kind>(below(kinds));
      team_calls.push_back({make_call(what, {{}, 0, 0}, own), own});
      run({team_calls.back().made}, 0);
      promise_all();
    }
  }

  [[nodiscard]] bool needs_children() const { return needs_children_; }

 private:
  model(std::uint64_t seed, unsigned widest) : seed_(seed), widest_(widest) {
    add_cells(given_cells);
    for (cell& value : cells) value = next();
    promised_.push_back({0, given_cells});
  }

  struct range {
    unsigned first;
    unsigned count;
  };

  /// What one wave's calls may be. Few calls are direct, and many of one kind make turns.
  struct mood {
    std::vector<kind> kinds;
    unsigned join_percent;
    unsigned calls;
  };

  std::uint64_t next() { return support::random_bits(seed_, drawn_++); }
  unsigned below(std::size_t limit) { return next() % limit; }

  unsigned add_cells(unsigned count) {
    const auto first = static_cast<unsigned>(cells.size());
    cells.resize(first + count);
    tasks.resize(first + count);
    return first;
  }

  range any_promised() {
    const std::size_t reach = std::min<std::size_t>(promised_.size(), below(4) == 0 ? ~0U : 6);
    return promised_[promised_.size() - 1 - below(reach)];
  }

  unsigned any_promised_cell() {
    const range from = any_promised();
    return from.first + below(from.count);
  }

  mood any_mood() {
    const unsigned calls_made = 1 + below(below(4) == 0 ? 100 : 4);
    const unsigned choice = below(10);
    if (choice < 4) {
      return {{below(3) == 0 ? kind::second_body : kind::first_body}, 50 * below(3), calls_made};
    }
    if (choice < 8) {
      return {{static_cast<kind>(below(kinds)), kind::plain_kernel}, 30, 2 + below(3)};
    }
    mood wild{{}, 40, calls_made * 2};
    for (unsigned what = 0; what < kinds; ++what) wild.kinds.push_back(static_cast<kind>(what));
    return wild;
  }

  /// Mostly small, and otherwise about a threshold: of the warp, of tiles, of turns, or of the
  /// rounds that the crew takes on the simulator and on 132 multiprocessors.
  unsigned any_count(unsigned calls_in_wave) {
    constexpr unsigned thresholds[] = {8,    32,    256,   1024,   1536,   2048,
                                       8192, 33792, 67584, 300000, 2162688};
    if (below(calls_in_wave + 3) != 0) return 1 + below(6);
    const auto* end = std::upper_bound(std::begin(thresholds), std::end(thresholds), widest_);
    return thresholds[below(end - thresholds)] - 2 + below(5);
  }

  void plan_task(unsigned number) {
    task& self = tasks[number];
    for (unsigned& read : self.reads) read = any_promised_cell();
  }

  void write_cell(unsigned number) {
    cells[number] = value_of(number, tasks[number], cells.data());
  }

  static bool may_run_at_once(const call& made) {
    return made.what >= kind::copy || (made.what == kind::plain_body && !made.joins);
  }

  static kind without_child(kind what) {
    if (what == kind::blocks || what == kind::kernel) return kind::second_body;
    return what == kind::plain_kernel ? kind::plain_body : what;
  }

  /// What may run at once is promised only what its caller was, and the caller's own cell.
  call make_call(kind what, const mood& now, unsigned caller) {
    if (!needs_children_) what = without_child(what);
    const bool forks = what == kind::steps || what >= kind::copy;
    call made{what, !forks && below(100) < now.join_percent, 0, any_count(now.calls), caller};
    if (what == kind::steps) made.count = sequence_steps;
    if (what == kind::copy || what >= kind::reduce) {
      const range from = below(4) == 0 ? promised_.front() : any_promised();
      made.count = below(3) == 0 ? from.count : std::min(made.count, from.count);
      made.source = from.first + below(from.count - made.count + 1);
    }
    made.first = add_cells(what == kind::reduce ? 1 : made.count);
    if (may_run_at_once(made)) write_at_once(made, caller);
    return made;
  }

  void write_at_once(const call& made, unsigned caller) {
    const kind what = made.what;
    if (what == kind::reduce) cells[made.first] = cells[caller];
    for (unsigned i = 0; i < made.count; ++i) {
      if (what == kind::copy) cells[made.first + i] = cells[made.source + i];
      if (what == kind::fill) cells[made.first + i] = cells[caller];
      if (what == kind::reduce) cells[made.first] += cells[made.source + i];
      if (what == kind::scan) {
        cells[made.first + i] =
            i == 0 ? cells[caller] : cells[made.first + i - 1] + cells[made.source + i - 1];
      }
      if (what == kind::plain_body) {
        plan_task(made.first + i);
        tasks[made.first + i].reads[0] = caller;
        write_cell(made.first + i);
      }
    }
  }

  /// Gives the wave's calls to random `callers`. With nothing waiting, one keeps the run going.
  std::vector<call> make_calls(const std::vector<unsigned>& callers, unsigned waiting) {
    if (callers.empty() || waves >= most_waves_ || below(6) < waiting) return {};
    const mood now = any_mood();
    std::vector<unsigned> chosen(now.calls);
    for (unsigned& caller : chosen) caller = callers[below(callers.size())];
    std::sort(chosen.begin(), chosen.end());

    std::vector<call> made;
    for (const unsigned caller : chosen) {
      const bool keeps_going = made.empty() && waiting == 0;
      made.push_back(make_call(keeps_going ? kind::first_body : now.kinds[below(now.kinds.size())],
                               now, caller));
      if (tasks[caller].calls++ == 0) {
        tasks[caller].first_call = static_cast<unsigned>(calls.size());
      }
      calls.push_back(made.back());
    }
    return made;
  }

  struct outcome {
    std::vector<call> forked;
    std::vector<call> joined;
    std::vector<range> written;
    std::vector<unsigned> callers;
  };

  void execute(const call& due, outcome& made) {
    if (may_run_at_once(due)) {
      for_continuations_.push_back({due.first, due.what == kind::reduce ? 1 : due.count});
    } else if (due.what == kind::steps) {
      made.forked.push_back({kind::first_body, false, due.first, 1, 0});
      if (due.count > 1) {
        made.joined.push_back({kind::steps, true, due.first + 1, due.count - 1, 0});
      }
    } else {
      made.written.push_back({due.first, due.count});
      for (unsigned number = due.first; number < due.first + due.count; ++number) {
        plan_task(number);
        write_cell(number);
        if (due.what < kind::plain_body) made.callers.push_back(number);
      }
    }
  }

  void promise_all() {
    promised_.insert(promised_.end(), for_continuations_.begin(), for_continuations_.end());
    for_continuations_.clear();
  }

  /// `waiting` waves of continuations wait for this one.
  void run(std::vector<call> wave, unsigned waiting) {
    while (!wave.empty()) {
      ++waves;
      outcome made;
      for (const call& due : wave) execute(due, made);
      for (const call& next : make_calls(made.callers, waiting)) {
        (next.joins ? made.joined : made.forked).push_back(next);
      }
      promised_.insert(promised_.end(), made.written.begin(), made.written.end());

      run(std::move(made.forked), waiting + (made.joined.empty() ? 0 : 1));
      wave = std::move(made.joined);
      if (!wave.empty()) promise_all();
    }
  }

  std::uint64_t seed_;
  std::uint64_t drawn_ = 0;
  unsigned most_waves_ = 0;
  bool needs_children_ = true;
  unsigned widest_;
  std::vector<range> promised_;
  std::vector<range> for_continuations_;
};

}  // namespace random_program
