#include <catch2/catch_test_macros.hpp>
#include <cdp/detail/base/row_overlap.hpp>
#include <random>

using cdp::detail::row_set;
using cdp::detail::u64;

namespace {

bool some_rows_meet(const row_set& one, const row_set& other) {
  for (u64 i = 0, k = 0; i < one.rows && k < other.rows;) {
    const u64 a = one.begin + i * one.pitch;
    const u64 b = other.begin + k * other.pitch;
    if (a < b + other.width && b < a + one.width) return true;
    ++(a < b ? i : k);
  }
  return false;
}

}  // namespace

TEST_CASE("rows overlap exactly if a walk over them finds a shared byte") {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  std::size_t overlaps = 0;
  constexpr std::size_t trials = 400000;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    const u64 scale = u64{4} << trial % 12;
    const auto any_rows = [&] {
      const u64 pitch = 1 + random() % scale;
      const u64 width = 1 + random() % (trial % 5 == 0 ? pitch : std::min<u64>(pitch, 3));
      return row_set{random() % (4 * scale), pitch, width, 1 + random() % 60};
    };
    const row_set one = any_rows();
    const row_set other = any_rows();
    const bool expected = some_rows_meet(one, other);
    overlaps += expected ? 1 : 0;
    if (rows_overlap(one, other) != expected) FAIL("Wrong in trial " << trial);
  }
  CHECK(overlaps > trials / 4);
  CHECK(overlaps < trials * 3 / 4);
}

TEST_CASE("more rows than could be walked are judged too") {
  constexpr u64 rows = u64{1} << 40;
  CHECK_FALSE(rows_overlap(row_set{0, 16, 8, rows}, row_set{8, 32, 8, rows}));
  CHECK(rows_overlap(row_set{0, 16, 8, rows}, row_set{8, 32, 9, rows}));
  // The second drifts by a byte a row, and so meets the first only in its row 2^20.
  constexpr u64 pitch = u64{1} << 21;
  CHECK_FALSE(
      rows_overlap(row_set{0, pitch, 1, pitch}, row_set{pitch / 2, pitch + 1, 1, pitch / 2}));
  CHECK(rows_overlap(row_set{0, pitch, 1, pitch}, row_set{pitch / 2, pitch + 1, 1, pitch / 2 + 1}));
}
