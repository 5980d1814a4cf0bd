// METIS, and telling the formats apart that look like an edge list.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "files.hpp"
#include "support/graphs/graph_file.hpp"
#include "support/points/points.hpp"
#include "support/text/text_rows.hpp"

using Catch::Matchers::ContainsSubstring;
using support::graph_format;
using support::parse_graph;

namespace {

/// As in "4: 1-2 3-4", with the number of vertices first, and rows counted from 1.
std::string text_of(const support::graph& graph) {
  std::string text = std::to_string(graph.vertices()) + ":";
  for (std::size_t row = 0; row < graph.rows(); ++row) {
    for (unsigned arc = graph.offset()[row]; arc < graph.offset()[row + 1]; ++arc) {
      const unsigned other = graph.target()[arc];
      if (other > row) text += " " + std::to_string(row + 1) + "-" + std::to_string(other + 1);
    }
  }
  return text;
}

constexpr const char* paw = "4: 1-2 1-3 2-3 3-4";
constexpr const char* tetrahedron = "4 6\n2 3 4\n1 3 4\n1 2 4\n1 2 3\n";
constexpr const char* pentagon = "5 5\n2 5\n1 3\n2 4\n3 5\n1 4\n";

struct refusal {
  const char* input;
  int line;
  const char* cause;
};

void check_refused(const refusal& bad, const char* name, graph_format format = {}) {
  CAPTURE(bad.input, name);
  CHECK_THROWS_WITH(parse_graph(name, bad.input, format),
                    ContainsSubstring(", line " + std::to_string(bad.line) + ": ") &&
                        ContainsSubstring(bad.cause));
}

}  // namespace

TEST_CASE("METIS is read in each of its forms, whatever the file is called") {
  const std::string text = GENERATE(
      as<std::string>{}, "4 4\n2 3\n1 3\n1 2 4\n3\n", " 4 4 0\r\n 2 3 \r\n 1 3 \r\n 1 2 4 \r\n 3",
      "% note\n\n4\t4 % sizes\n2\t3\n% note\n3\t1\n4\t2\t1\n3\n\n\n",
      "2024 survey\n4,4,\n2,3,\n1,3,\n1,2,4\n3,,\n",
      "4 4 001\n2 7 3 1\n1 7 3 .5\n1 1 2 .5 4 9\n3 9\n", "4 4 10\n9 2 3\n9 1 3\n9 1 2 4\n9 3\n",
      "4 4 010 2\n9 8 2 3\n9 8 1 3\n9 8 1 2 4\n9 8 3\n", "4 4 100\n1 2 3\n1 1 3\n1 1 2 4\n1 3\n",
      "4 4 111\n5 6 2 7 3 7\n5 6 1 7 3 7\n5 6 1 7 2 7 4 7\n5 6 3 7\n",
      "4 11 100\n1 2 2 3\n1 1 3\n1 2 4\n3\n");
  CAPTURE(text);
  CHECK(text_of(parse_graph("g.txt", text)) == paw);
  CHECK(text_of(parse_graph("g.graph", text)) == paw);
  CHECK(text_of(parse_graph("g.mtx", text, graph_format::metis)) == paw);
}

TEST_CASE("an empty line of a METIS file is a vertex") {
  const support::graph graph = parse_graph("g", "5 2\n\n4\n\n2 5\n4\n");
  CHECK(text_of(graph) == "5: 1-2 2-3");
  CHECK(graph.busiest_id() == 4);
  CHECK(text_of(parse_graph("g", "3 1\n2\n1\n\n")) == "3: 1-2");
  CHECK(text_of(parse_graph("g.graph", "2 0\n\n\n")) == "2:");
}

TEST_CASE("a regular METIS graph is not taken for edges with weights") {
  CHECK(text_of(parse_graph("g", tetrahedron)) == "4: 1-2 1-3 1-4 2-3 2-4 3-4");
}

TEST_CASE("a file that fits two formats needs its extension or a format") {
  check_refused({pentagon, 1, "Give --format edge-list or --format metis"}, "g.txt");
  CHECK(text_of(parse_graph("g.GRAPH", pentagon)) == "5: 1-2 1-5 2-3 3-4 4-5");
  CHECK(text_of(parse_graph("g.txt", pentagon, graph_format::metis)) == "5: 1-2 1-5 2-3 3-4 4-5");
}

TEST_CASE("a damaged METIS file is refused as one") {
  const refusal bad = GENERATE(
      refusal{"4 6\n2 3 4\n1 3 4\n1 2 4\n", 4, "ends after 3 of the 4 vertices"},
      refusal{"4 7\n2 3 4\n1 3 4\n1 2 4\n1 2 3\n", 1, "declares 7 edges, but the file has 6"},
      refusal{"4 8\n2 3\n1 3\n1 2 4\n3\n", 1, "declares 8 edges, but the file has 4"},
      refusal{"4 4\n2 3\n1 3\n1 2 4\n3\n1\n", 6, "one more than the 4 vertices"},
      refusal{"4 4\n2 3\n1 3\n1 2 4\n2\n", 5, "vertex 4 lists 2 more often than line 3 lists 4"},
      refusal{"4 4\n2 3\n1 3\n1 2 4\n5\n", 5, "the neighbour '5' is none of the 4 vertices"},
      refusal{"4 4\n2 3\n1 3\n1 2 x\n3\n", 4, "the neighbour 'x'"},
      refusal{"4 4 1\n2 7 3 1\n1 7 3 2\n1 1 2 2 4 9\n3\n", 5, "a weight that the METIS header"},
      refusal{"2000000000 4\n2 3\n1 3\n1 2 4\n3\n", 5, "ends after 4 of the 2000000000"});
  check_refused(bad, "g.txt");
  check_refused(bad, "g.graph");
  check_refused(bad, "g.txt", graph_format::metis);
}

TEST_CASE("a METIS file numbered from 0 is refused") {
  const char* text = "4 4\n1 2\n0 2\n0 1 3\n2\n";
  check_refused({text, 3, "METIS numbers them from 1"}, "g.graph");
  check_refused({text, 1, "--format metis"}, "g.txt");
}

TEST_CASE("an edge list stays one under any name") {
  const char* name = GENERATE("g.txt", "g.graph");
  CHECK(text_of(parse_graph(name, "3 4\n1 2\n2 3\n3 1\n")) == paw);
  CHECK(text_of(parse_graph(name, "1 2 1\n2 3 1\n3 1 1\n4 3 1\n")) == paw);
  CHECK(text_of(parse_graph(name, "1 2 3\n2 3 1\n3 1 2\n")) == "3: 1-2 1-3 2-3");
  CHECK(text_of(parse_graph(name, "4 5\n3 4\n2 3\n1 2\n")) == "5: 1-2 2-3 3-4 4-5");
  CHECK(text_of(parse_graph(name, "*Vertices 4\n*Edges\n1 2\n2 3\n3 1\n3 4\n")) == paw);
  CHECK(parse_graph(name, "9 8\n8 7\n7 6\n6 5\n5 4\n4 3\n3 2\n2 1\n").edges() == 8);
  CHECK(text_of(parse_graph("g.txt", "1 2\n2 3 7\n3 1\n3 4 7\n")) == paw);
}

TEST_CASE("other formats that look like an edge list are refused") {
  check_refused(GENERATE(refusal{"1 2 3\n2 3\n3 4\n4\n", 1, "--format adjacency-list"},
                         refusal{"0 1 2\n1 0 2\n2 0 1 3\n3 2\n", 1, "lists of neighbours"},
                         refusal{"1 2 3 4\n2 1 3 4\n3 1 2 4\n4 1 2 3\n", 1, "lists of neighbours"},
                         refusal{"3 7\n1 2\n1 7 5 6\n5 6 4\n", 1, "lists of neighbours"},
                         refusal{"0 1 1\n1 0 1\n1 1 0\n", 1, "an adjacency matrix"},
                         refusal{",0,1,2\n0,0,5,0\n1,5,0,7\n2,0,7,0\n", 2, "an adjacency matrix"},
                         refusal{"% bip unweighted\n1 1\n1 2\n", 1, "bipartite"},
                         refusal{"*Vertices 2\n1 \"a\"\n2 \"b\"\n*Edges\n1 2\n", 1, "Pajek"},
                         refusal{"*Vertices 3\n*Edges\n1 2\n", 1, "Pajek"}),
                "g.txt");
}

TEST_CASE("an edge list whose own count is wrong is refused") {
  check_refused(
      GENERATE(refusal{"4 9\n1 2\n2 3\n3 1\n3 4\n", 1, "counts 9 edges, but the file has 4"},
               refusal{"4 5\n1 2 9\n2 3 9\n3 1 9\n3 4 9\n", 1, "It may be cut short"},
               refusal{"4 4 3\n1 2\n2 3\n3 1\n3 4\n", 1, "counts 3 edges, but the file has 4"},
               refusal{"2\n1 2\n2 3\n3 1\n", 1, "counts 2 edges, but the file has 3"},
               refusal{"# Roads\n# Nodes: 3 Edges: 3\n1\t2\n2\t3\n", 2, "counts 3 edges"},
               refusal{"% sym unweighted\n% 3 3 3\n1 2\n2 3\n", 2, "counts 3 edges"}),
      "g.txt");
  CHECK(parse_graph("g", "# Nodes: 2 Edges: 1\n1 2\n2 1\n").edges() == 1);
}

TEST_CASE("any format can be forced") {
  const char* lists = "# note\n1: 2 3\n2 3\n\n3 4\n4\n9\n";
  CHECK(text_of(parse_graph("g", lists, graph_format::adjacency_list)) == "5: 1-2 1-3 2-3 3-4");
  CHECK(text_of(parse_graph("g.adjlist", lists)) == "5: 1-2 1-3 2-3 3-4");
  CHECK(text_of(parse_graph("g.mtx", tetrahedron, graph_format::edge_list)) ==
        "5: 1-2 1-3 2-3 4-5");
  CHECK(text_of(parse_graph("g", "p sp 3 1\na 1 2 5\n", graph_format::dimacs)) == "3: 1-2");

  check_refused({"1 2\n", 1, "banner is missing"}, "g", graph_format::matrix_market);
  check_refused({"1 2\n", 1, "problem line is missing"}, "g", graph_format::dimacs);
  check_refused({"", 1, "the number of vertices is missing"}, "g", graph_format::metis);
  check_refused({"2 1 2\n2\n1\n", 1, "no METIS header"}, "g", graph_format::metis);
  check_refused({"1 2\n2 b\n", 2, "the vertex is 'b'"}, "g", graph_format::adjacency_list);
  check_refused({"\n", 1, "no vertices"}, "g", graph_format::adjacency_list);
}

TEST_CASE("a line of too many fields is refused") {
  const std::string field = GENERATE(as<std::string>{}, ",", "1 ", "1;");
  std::string line;
  for (std::size_t i = 0; i <= support::max_row_fields; ++i) line += field;
  const auto says_so = ContainsSubstring("line 1: this line has more than 250000 fields");
  CHECK_THROWS_WITH(parse_graph("g", line), says_so);
  CHECK_THROWS_WITH(support::parse_points("p", line), says_so);
}

TEST_CASE("a METIS vertex may have more neighbours than a row may have fields") {
  const std::size_t leaves = support::max_row_fields + 1;
  std::string text = std::to_string(leaves + 1) + " " + std::to_string(leaves) + "\n";
  for (std::size_t leaf = 0; leaf < leaves; ++leaf) text += std::to_string(leaf + 2) + " ";
  for (std::size_t leaf = 0; leaf < leaves; ++leaf) text += "\n1";
  CHECK(parse_graph("g", text).edges() == leaves);
}
