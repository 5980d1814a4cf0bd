// Queens that attack no other, placed a row at a time. Each board is a task.
#pragma once

#include <cdp/cdp.cuh>

#include "board.hpp"

namespace queens {

struct count_solutions {
  board at;

  __device__ std::uint64_t operator()(cdp::branch<count_solutions> tree) const {
    if (at.is_full()) return 1;
    for (unsigned open = at.open(); open != 0; open &= open - 1) tree.fork({at.with_first(open)});
    return 0;
  }
};

inline void start_count(cdp::executor& gpu, unsigned size, std::uint64_t* solutions) {
  const auto add = [] __device__(std::uint64_t a, std::uint64_t b) { return a + b; };
  gpu.explore(count_solutions{empty_board(size)}, add, 0, solutions);
}

/// It remembers where its queens stand, and the first full board ends the search.
struct find_solution {
  board at;
  placement placed;

  __device__ placement operator()(cdp::branch<find_solution> tree) const {
    if (at.is_full()) tree.stop();
    for (unsigned open = at.open(); open != 0; open &= open - 1) {
      tree.fork({at.with_first(open), placed.with(__ffs(static_cast<int>(open)) - 1)});
    }
    return placed;
  }
};

/// If there is no solution, `found` gets as many rows as can be filled.
inline void start_search(cdp::executor& gpu, unsigned size, placement* found) {
  const auto fuller = []
      __device__(const placement& a, const placement& b) { return a.rows >= b.rows ? a : b; };
  gpu.explore(find_solution{empty_board(size), {}}, fuller, {}, found);
}

}  // namespace queens
