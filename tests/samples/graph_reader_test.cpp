#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "files.hpp"
#include "support/graphs/graph_file.hpp"
#include "support/text/bad_input.hpp"
#include "support/text/text_file.hpp"

using Catch::Matchers::ContainsSubstring;
using namespace std::string_literals;

namespace {

/// A triangle of 1, 2 and 3, with 4 hanging from 3.
void check_is_paw(const support::graph& graph, std::uint64_t smallest_id = 1) {
  CHECK(graph.vertices() == 4);
  CHECK(graph.smallest_id() == smallest_id);
  CHECK(graph.offset() == std::vector<unsigned>{0, 2, 4, 7, 8, 8});
  CHECK(graph.target() == std::vector<unsigned>{1, 2, 0, 2, 0, 1, 3, 2});
}

struct refusal {
  std::string input;
  int line;
  const char* cause;
};

std::string banner(const std::string& kind) { return "%%MatrixMarket matrix " + kind + "\n"; }

}  // namespace

TEST_CASE("edge lists read alike however they were saved") {
  const std::string text = GENERATE(
      as<std::string>{}, "1 2\n2 3\n3 1\n3 4\n", "1 2\r\n2 3\r\n3 1\r\n3 4", "1 2\r2 3\r3 1\r3 4\r",
      "\xef\xbb\xbf"
      "1\t2\n2\t3\n3\t1\n3\t4\n",
      "  1   2\n\n2\t\t3 \n# note\n% note\n// note\n3 1\n3 4\n\n", "1,2\n2, 3\n3 ,1\n3,4,\n,,\n",
      "1;2;0,5\n2;3;1,5\n3;1;2\n3;4;1\n", "1\t2\t0,5\n2\t3\t1\n3\t1\t2\n3\t4\t1\n",
      "\"1\",\"2\"\n\"2\",\"3\"\n\"3\",\"1\"\n\"3\",\"4\"\n", "1.0 2.0\n+2 3\n3 1\n3 4\n",
      "Links from A to B\n2024 survey results\nsource target\n1 2\n2 3\n3 1\n3 4\n",
      "edge id,Target,Source\n9,2,1\n8,3,2\n7,1,3\n6,4,3\n",
      "label\tfrom\tto\nx\t1\t2\ny\t2\t3\nz\t3\t1\nw\t3\t4\n", ",a,b\n0,1,2\n1,2,3\n2,3,1\n3,3,4\n",
      "1 2 {}\n2 3 {'weight': 4}\n3 1 {}\n3 4 {}\n", "4\n1 2\n2 3\n3 1\n3 4\n",
      "4 5\n1 2\n2 3\n3 1\n3 4\n4 3\n", "4 4\n1 2 9\n2 3 9\n3 1 9\n3 4 9\n",
      "4 4 4\n1 2\n2 3\n3 1\n3 4\n");
  CAPTURE(text);
  const temporary_file file(text);
  check_is_paw(support::read_graph(file.path()));
}

TEST_CASE("ids may start from 0 or be sparse and 64-bit") {
  check_is_paw(support::parse_graph("g", "0 1\n1 2\n2 0\n2 3\n"), 0);
  check_is_paw(support::parse_graph("g",
                                    "5 4294967301\n4294967301 9007199254740993\n9007199254740993 "
                                    "5\n9007199254740993 18446744073709551615\n"),
               5);
}

TEST_CASE("UTF-16 is read in either byte order") {
  const bool big_endian = GENERATE(false, true);
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char letter : "1 2\r\n2 3\r\n3 1\r\n3 4\r\n"s) {
    bytes += big_endian ? "\0"s + letter : letter + "\0"s;
  }
  const temporary_file file(bytes);
  check_is_paw(support::read_graph(file.path()));
}

TEST_CASE("text keeps its bytes, without a byte order mark") {
  const std::string text = GENERATE(""s, "1"s, "1 2"s, "# caf\xc3\xa9 \xe9\n1 2\n"s);
  const temporary_file file(GENERATE(""s, "\xef\xbb\xbf"s) + text);
  CHECK(support::read_text(file.path()) == text);
}

TEST_CASE("Matrix Market and DIMACS give the same graph") {
  const std::string text = GENERATE(
      banner("coordinate pattern general") + "% note\n4 4 5\n1 2\n2 3\n3 1\n3 4\n4 4\n",
      " %%matrixmarket MATRIX Coordinate Real Symmetric\n\n4 4 4\n2 1 1.5\n3 2 0\n3 1 -2e3\n4 3 1D0\n"s,
      banner("coordinate complex hermitian") + "4 4 4\n2 1 1 0\n3 2 0 1\n3 1 1 1\n4 3 1 1\n",
      banner("array real general") + "4 4\n0\n1\n0\n0\n0\n0\n1\n0\n1\n0\n0\n1\n0\n0\n0\n0\n",
      banner("array integer symmetric") + "4 4\n5\n1\n1\n0\n5\n1\n0\n5\n1\n5\n",
      banner("array real skew-symmetric") + "4 4\n1\n1\n0\n1\n0\n1\n",
      "c roads\nc\np sp 4 5\na 1 2 7\nc note\na 2 1 7\na 2 3 7\na 3 1 7\na 3 4 7\n"s,
      "P edge 4 4\nE 1 2\ne 2 3\ne 3 1\ne 3 4\n"s);
  CAPTURE(text);
  check_is_paw(support::parse_graph("g", text));
}

TEST_CASE("a bad file is refused with its line and the cause") {
  const std::string sparse = banner("coordinate real general");
  const refusal bad = GENERATE_COPY(
      refusal{"", 1, "no edges"}, refusal{"a b\nb c\nc d\n1 2\n", 1, "an edge between names"},
      refusal{"alice bob\nbob carol\n", 1, "no edges"},
      refusal{"1 2\n\n2 x\n", 3, "the second vertex is 'x'"},
      refusal{"1 x\n2 3\n3 4\n", 1, "an edge with a bad id"},
      refusal{"1,2\n#N/A,3\n", 2, "the first vertex is '#N/A'"},
      refusal{"1 2\n3\n", 2, "the second vertex is missing"},
      refusal{"1\t2\t9\n3\t\t9\n", 2, "the second vertex is missing"},
      refusal{"1,2\n,3\n", 2, "the first vertex is missing"},
      refusal{"-1 2\n2 3\n", 1, "the first vertex is '-1'"}, refusal{"1 2\n2 3.5\n", 2, "'3.5'"},
      refusal{"1 2\n2 3.000\n", 2, "'3.000'"}, refusal{"1 18446744073709551616\n", 1, "2^64 - 1"},
      refusal{"3 2\n1 2\n1 3\n", 1, "could be an edge, or the counts"},
      refusal{"1 2\n\x1f\x8b\0\n"s, 2, "not a text file"},
      refusal{banner("coordinate real"), 1, "the banner's symmetry"},
      refusal{banner("array pattern general"), 1, "cannot be a pattern"},
      refusal{sparse, 1, "before its size line"}, refusal{sparse + "3 4 0\n", 2, "must be square"},
      refusal{sparse + "0 0 0\n", 2, "no vertices"},
      refusal{sparse + "9999999999 9999999999 1\n", 2, "the limits are"},
      refusal{sparse + "3 3 2000000000\n1 2 1\n", 3, "ends after 1 of"},
      refusal{sparse + "3 3 1\n0 1 1\n", 3, "vertex 0 is out of range"},
      refusal{sparse + "3 3 1\n1 2\n", 3, "is missing"},
      refusal{sparse + "3 3 1\n1 2 x\n", 3, "'x' is not a number"},
      refusal{banner("array real general") + "1 1\n1\n1\n", 4, "one more than"},
      refusal{"c\na 1 2 3\n", 2, "before any problem line"},
      refusal{"p sp 2 1\na 1 3 1\n", 2, "vertex 3 is out of range"},
      refusal{"p sp 2 2\na 1 2 1\n", 2, "ends after 1 of the 2 arcs"},
      refusal{"p sp 2 1\nz 1 2\n", 2, "starts with 'z'"});
  CAPTURE(bad.input);
  const temporary_file file(bad.input);
  CHECK_THROWS_AS(support::read_graph(file.path()), support::bad_input);
  CHECK_THROWS_WITH(support::read_graph(file.path()),
                    ContainsSubstring(", line " + std::to_string(bad.line) + ": ") &&
                        ContainsSubstring(bad.cause));
}

TEST_CASE("a .mtx file without its banner is not taken for an edge list") {
  CHECK_THROWS_WITH(support::parse_graph("g.MTX", "3 3 1\n1 2 1\n"),
                    ContainsSubstring("banner is missing"));
}

TEST_CASE("a path that cannot be read is named") {
  CHECK_THROWS_WITH(support::read_graph("/no/such/file"),
                    ContainsSubstring("cannot read /no/such/file: No such file"));
  CHECK_THROWS_WITH(support::read_graph("/"), ContainsSubstring("Is a directory"));
}

TEST_CASE("the public Matrix Market test files are read") {
  const auto [name, vertices, edges] = GENERATE(table<const char*, std::uint64_t, std::uint64_t>(
      {{"coordinate_skew_symmetric_row", 3, 2},
       {"eye3_array", 3, 0},
       {"eye3_complex", 3, 0},
       {"eye3_pattern", 3, 0},
       {"kepner_gilbert_graph", 7, 10},
       {"nist_ex1", 5, 3},
       {"nist_ex1_freeformat", 5, 3},
       {"permissive_banner_leading_spaces_eye3", 3, 0},
       {"permissive_lines_indented", 1, 0}}));
  const support::graph graph = support::read_graph(test_data("matrix-market/"s + name + ".mtx"));
  CHECK(graph.vertices() == vertices);
  CHECK(graph.edges() == edges);
}

TEST_CASE("the public Matrix Market files that are no graph are refused") {
  const refusal bad = GENERATE(refusal{"invalid_bad_symmetry", 1, "'___'"},
                               refusal{"invalid_indices_out_of_range_1", 5, "vertex 5000"},
                               refusal{"invalid_matrix_coord_too_long", 7, "one more than the 3"},
                               refusal{"invalid_truncated_lines", 4, "ends after 2 of the 12"},
                               refusal{"row_3by4", 3, "must be square"});
  const std::string path = test_data("matrix-market/" + bad.input + ".mtx");
  CHECK_THROWS_WITH(support::read_graph(path),
                    ContainsSubstring(", line " + std::to_string(bad.line) + ": ") &&
                        ContainsSubstring(bad.cause));
}
