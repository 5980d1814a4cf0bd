// The weights and directions of graphs, and the values of matrices.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <sstream>

#include "support/graphs/weighted_graph.hpp"
#include "support/matrices/matrix_file.hpp"

using Catch::Matchers::ContainsSubstring;

namespace {

/// As in "1>2:5 2>1:5", with rows counted from 1.
std::string text_of(const support::sparse_matrix& a) {
  std::ostringstream text;
  for (std::size_t row = 0; row < a.rows(); ++row) {
    for (unsigned k = a.offset[row]; k < a.offset[row + 1]; ++k) {
      text << (k == 0 ? "" : " ") << row + 1 << '>' << a.column[k] + 1 << ':' << a.value[k];
    }
  }
  return text.str();
}

std::string market(const std::string& kind, const std::string& rest) {
  return "%%MatrixMarket matrix " + kind + "\n" + rest;
}

using cases = std::initializer_list<std::pair<std::string, std::string>>;

}  // namespace

TEST_CASE("each format gives its arcs their directions and weights") {
  const std::string both_ways = "1>2:5 2>1:5 2>3:0.5 3>2:0.5";
  const std::string unweighted = "1>2:1 2>1:1 2>3:1 3>2:1";
  for (const auto& [text, arcs] :
       cases{{"p sp 3 4\na 1 2 7\na 1 2 5\na 3 2\na 3 3 9\n", "1>2:5 3>2:1"},
             {"p edge 3 2\ne 1 2 5\ne 2 3 0.5\n", both_ways},
             {market("coordinate real general", "3 3 2\n1 2 5\n3 2 0\n"), "1>2:5 3>2:0"},
             {market("coordinate real symmetric", "3 3 2\n2 1 5\n3 2 .5\n"), both_ways},
             {market("coordinate pattern symmetric", "3 3 2\n2 1\n3 2\n"), unweighted},
             {market("array real general", "2 2\n0\n4\n0\n0\n"), "2>1:4"},
             {"3 2 001\n2 5\n1 5 3 0.5\n2 0.5\n", both_ways},
             {"3 2 011\n9 2 5\n9 1 5 3 0.5\n9 2 0.5\n", both_ways},
             {"10 20 5\n20 30 0.5\n", both_ways},
             {"10;20;5\n20;30;0,5\n", both_ways},
             {"Weight,Source,Target\n5,10,20\n0.5,20,30\n", both_ways},
             {",from,to,cost\n0,10,20,5\n1,20,30,0.5\n", both_ways},
             {"source,target,label\n10,20,a\n20,30,b\n", unweighted},
             {"10 20 {}\n20 30 {}\n", unweighted},
             {"10 20\n20 30\n", unweighted},
             {"10 20 # a road\n20 30 # a lane\n", unweighted},
             {"*Vertices 3\n*Arcs\n1 2 5\n2 3 4\n", "1>2:5 2>3:4"}}) {
    CAPTURE(text);
    CHECK(text_of(support::parse_weighted_graph("g", text).arcs) == arcs);
  }
  CHECK(text_of(support::parse_weighted_graph("g.adjlist", "1 2\n2 3\n3\n").arcs) == unweighted);
}

TEST_CASE("weights that are wrong or in doubt are refused with their line") {
  for (const auto& [text, words] :
       cases{{"10 20 5\n20 30 -1\n", "line 2: a weight is negative"},
             {"3 2 001\n2 5\n1 5 3 -1\n2 -1\n", "line 3: a weight is negative"},
             {market("coordinate real skew-symmetric", "2 2 1\n2 1 5\n"),
              "line 3: a weight is negative"},
             {market("coordinate complex general", "2 2 1\n2 1 5 1\n"),
              "line 1: the values are complex"},
             {"p sp 2 1\na 1 2 1e999\n", "line 2: a weight is not a number up to"},
             {"10,20,5\n20,30,#N/A\n", "line 2: the weight '#N/A' is not a number"},
             {"p sp 2 1\na 1 2 far\n", "line 2: the weight 'far' is not a number"},
             {"source,target,km\n10,20,5\n20,30,1\n", "line 1: the column 'km' could hold"}}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(support::parse_weighted_graph("g", text), ContainsSubstring(words));
  }
}

TEST_CASE("a matrix has its mirrored entries, and repeated ones add up") {
  for (const std::string& text :
       {market("coordinate real symmetric", "2 2 3\n1 1 4\n2 1 -1\n2 2 3\n"),
        market("coordinate integer symmetric", "2 2 4\n1 2 -1\n2 2 3\n1 1 1\n1 1 3\n"),
        market("array real symmetric", "2 2\n4\n-1\n3\n"),
        market("array real general", "2 2\n4\n-1\n-1\n3\n")}) {
    CAPTURE(text);
    CHECK(text_of(support::parse_matrix("m", text)) == "1>1:4 1>2:-1 2>1:-1 2>2:3");
  }
}

TEST_CASE("a damaged matrix is refused in a matrix's words") {
  for (const auto& [text, words] : cases{
           {"2 2 1\n1 1 1\n", "line 1: the Matrix Market banner is missing"},
           {market("coordinate real general", "0 0 0\n"), "declares no rows. A matrix"},
           {market("coordinate real general", "2 2 1\n1 3 1\n"), "line 3: index 3 is out of range"},
           {market("coordinate real general", "1 1 1\n1 1 1e999\n"),
            "line 3: the value is not a finite"},
           {market("coordinate real general", "2000000000 2000000000 1\n1 1 1\n"), "is singular"},
           {market("coordinate real symmetric", "2 2 2\n1 2 1\n2 1 1\n"),
            "line 4: the banner says"}}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(support::parse_matrix("m", text), ContainsSubstring(words));
  }
}
