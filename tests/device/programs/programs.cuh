// What the tests of programs share.
#pragma once

#include "../fixture.cuh"

/// As `in_both_modes`, for programs that may wait for a child.
struct with_children : in_both_modes {
  explicit with_children(const cdp::executor_options& options = {}) : in_both_modes(options) {
    start_children(true);
  }
};

/// `here(team).call(...)`, on one line, stores the line that the call's fault must name.
struct note_team_line {
  int* line;
  __device__ cdp::team operator()(
      cdp::team team, cdp::source_location where = cdp::source_location::current()) const {
    *line = where.line;
    return team;
  }
};

/// Adds up 0 to `count` - 1, `turns` times, through memory.
struct sum_of_turns {
  count_t* values;
  count_t* total;
  std::size_t count;
  unsigned turns;

  __device__ void operator()(cdp::team team) const {
    count_t* const at = values;
    count_t all = 0;
    for (unsigned turn = 0; turn < turns; ++turn) {
      team.for_each(count, [=](std::size_t i) { at[i] = i + turn; });
      all += team.sum(count, [=, last = count - 1](std::size_t i) { return at[last - i] - turn; });
    }
    *total += all;
  }

  [[nodiscard]] count_t expected() const { return count_t{count} * (count - 1) / 2 * turns; }
};

inline void require_runs_programs(cdp::executor& gpu) {
  const device_array<count_t> values(1000);
  const device_array<count_t> total(1);
  const sum_of_turns program{values.data(), total.data(), 1000, 2};
  gpu.run_program(program);
  gpu.wait();
  total.require_all(program.expected());
}
