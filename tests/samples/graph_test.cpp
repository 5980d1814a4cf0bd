#include <catch2/catch_test_macros.hpp>

#include "support/graphs/graph_generators.hpp"

using support::graph;

TEST_CASE("a graph is undirected with no loops or repeats") {
  const graph made({{7, 3}, {3, 7}, {3, 3}, {9, 3}, {5, 5}}, std::nullopt);
  CHECK(made.vertices() == 4);
  CHECK(made.edges() == 2);
  CHECK(made.smallest_id() == 3);
  CHECK(made.busiest_id() == 3);
  CHECK(made.offset() == std::vector<unsigned>{0, 2, 2, 3, 4, 4});
  CHECK(made.target() == std::vector<unsigned>{2, 3, 0, 0});
  CHECK(made.row_of(9) == 3U);
  CHECK(made.row_of(4) == std::nullopt);
}

TEST_CASE("declared vertices with no edges take no memory and can be sources") {
  const graph made({{2, 2000000000}}, support::id_range{1, 2000000000});
  CHECK(made.vertices() == 2000000000);
  CHECK(made.rows() == 3);
  CHECK(made.row_of(0) == std::nullopt);
  CHECK(made.row_of(2000000001) == std::nullopt);
  CHECK(made.row_of(1) == 2U);
  CHECK(support::reference_levels(made, 2) == std::vector<int>{-1, -1, 0});
}

TEST_CASE("a grid's levels are distances from its corner") {
  const graph grid = support::grid_graph(200);
  CHECK(grid.edges() == std::uint64_t{2} * 200 * 199);
  std::vector<int> expected(grid.rows(), -1);
  for (int id = 0; id < 200 * 200; ++id) expected[id] = id / 200 + id % 200;
  CHECK((support::reference_levels(grid, 0) == expected));
}

TEST_CASE("an R-MAT graph is skewed and repeatable") {
  const graph first = support::rmat_graph(12);
  CHECK(first.vertices() == 4096);
  CHECK(first.edges() > std::uint64_t{10} * 4096);
  CHECK(first.edges() <= std::uint64_t{16} * 4096);
  const unsigned hub = first.row_of(first.busiest_id()).value_or(0);
  CHECK(first.offset()[hub + 1] - first.offset()[hub] > 1000);
  CHECK((first.target() == support::rmat_graph(12).target()));
}
