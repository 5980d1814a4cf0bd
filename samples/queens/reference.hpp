// Queens on the host, by the diagonals that are taken, and not the squares of the next row.
#pragma once

#include <atomic>
#include <tuple>

#include "board.hpp"
#include "support/parallel.hpp"

namespace queens {

struct taken_lines {
  unsigned size;
  placement placed{};
  std::uint64_t columns = 0;
  std::uint64_t rising = 0;
  std::uint64_t falling = 0;

  [[nodiscard]] bool allows(unsigned column) const {
    return column < size &&
           ((columns | rising >> placed.rows | falling >> (size - 1 - placed.rows)) >> column &
            1) == 0;
  }

  [[nodiscard]] taken_lines with(unsigned column) const {
    const std::uint64_t bit = std::uint64_t{1} << column;
    return {size, placed.with(column), columns | bit, rising | bit << placed.rows,
            falling | bit << (size - 1 - placed.rows)};
  }

  /// Calls `found` with each solution from here, until it returns true.
  template <class Found>
  [[nodiscard]] bool search(const Found& found) const {
    if (placed.rows == size) return found(placed);
    for (unsigned column = 0; column < size; ++column) {
      if (allows(column) && with(column).search(found)) return true;
    }
    return false;
  }
};

inline std::uint64_t count_on_host(unsigned size) {
  std::atomic<std::uint64_t> solutions{0};
  const auto count_from = [&](std::size_t column) {
    const taken_lines start = taken_lines{size}.with(static_cast<unsigned>(column));
    std::ignore = start.search([&](const placement& /*full*/) {
      ++solutions;
      return false;
    });
  };
  support::parallel_for(size, count_from, 1);
  return solutions;
}

/// With no rows if there is none.
inline placement search_on_host(unsigned size) {
  placement first{};
  std::ignore = taken_lines{size}.search([&](const placement& full) {
    first = full;
    return true;
  });
  return first;
}

inline bool is_solution(const placement& placed, unsigned size) {
  if (placed.rows != size) return false;
  taken_lines lines{size};
  for (unsigned row = 0; row < size; ++row) {
    if (!lines.allows(placed.column[row])) return false;
    lines = lines.with(placed.column[row]);
  }
  return true;
}

}  // namespace queens
