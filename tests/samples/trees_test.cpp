// cdp-queens, cdp-cliques and cdp-quadrature as a user runs them.
#include <algorithm>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>

#include "files.hpp"
#include "results.hpp"

using nlohmann::json;
using namespace std::string_literals;

namespace {

void check_real_graphs(int way) {
  const json expected = json::parse(std::ifstream(test_data("graphs/expected.json")));
  for (const auto& entry : expected.items()) {
    CAPTURE(entry.key());
    const std::string command = "cdp-cliques " + test_data("graphs/" + entry.key()) + " --size ";
    CHECK(result_in(way, command + "4").at("cliques") == entry.value().at("cliques_of_4"));
    if (way == 1) {
      CHECK(result_in(way, command + "3").at("cliques") == entry.value().at("triangles"));
    }
  }
}

void check_known_answers(int way) {
  std::string complete;
  for (int from = 0; from < 19; ++from) {
    for (int to = 0; to < from; ++to) {
      complete += std::to_string(from) + " " + std::to_string(to) + "\n";
    }
  }
  const temporary_file file(complete);
  CHECK(result_in(way, "cdp-cliques " + file.path() + " --size 2").at("cliques") == 171);
  CHECK(result_in(way, "cdp-cliques " + file.path() + " --size 16").at("cliques") == 969);
  CHECK(result_in(way, "cdp-cliques --grid 1").at("cliques") == 0);

  CHECK(result_in(way, "cdp-queens --size 1").at("solutions") == 1);
  CHECK(result_in(way, "cdp-queens --size 10").at("solutions") == 724);
  CHECK(result_in(way, "cdp-queens --size 3 --first").at("found") == false);
  const std::string board = result_in(way, "cdp-queens --size 4 --first").at("board");
  CHECK((board == "  . Q . .\n  . . . Q\n  Q . . .\n  . . Q ." ||
         board == "  . . Q .\n  Q . . .\n  . . . Q\n  . Q . ."));

  const temporary_folder folder;
  const auto integral_of = [&](const std::string& name) {
    return result_in(way, "cdp-quadrature --function " + name + " -o " + folder.path("f.svg"))
        .at("integral")
        .get<double>();
  };
  CHECK(std::abs(integral_of("root") - 2.0 / 3) < 1e-12);
  CHECK_THAT(content_of(folder.path("f.svg")), Catch::Matchers::ContainsSubstring("to 40"));
  CHECK(std::abs(integral_of("chirp") - 1 + std::cos(144.0)) < 1e-12);
}

}  // namespace

TEST_CASE("cdp-cliques gives the known answers for real graphs on the host") {
  check_real_graphs(0);
}
TEST_CASE("cdp-cliques gives the known answers for real graphs on the GPU") {
  cdp::testing::require_gpu();
  check_real_graphs(1);
}

TEST_CASE("the trees give known answers on the host") { check_known_answers(0); }
TEST_CASE("the trees give known answers on the GPU") {
  cdp::testing::require_gpu();
  check_known_answers(GENERATE(1, 2));
}

TEST_CASE("the trees match the host on larger input") {
  cdp::testing::require_gpu();
  CHECK(verified_result_of("cdp-queens --size 14").at("solutions") == 365596);
  const std::string board = verified_result_of("cdp-queens --size 27 --first").at("board");
  CHECK(std::count(board.begin(), board.end(), 'Q') == 27);
  CHECK(verified_result_of("cdp-cliques --size 5").at("tree_tasks") > 1000000);
  const json once = verified_result_of("cdp-quadrature -o /dev/null");
  CHECK(verified_result_of("cdp-quadrature -o /dev/null --strict").at("integral") ==
        once.at("integral"));
}

TEST_CASE("cdp-quadrature meets each tolerance that it accepts") {
  for (const char* name : {"peaks", "root", "chirp"}) {
    for (int digits = 5; digits <= 12; ++digits) {
      const json result = reference_result_of("cdp-quadrature -o /dev/null --function "s + name +
                                              " --tolerance 1e-" + std::to_string(digits));
      CHECK(result.at("error") <= std::pow(10.0, -digits));
    }
  }
}

TEST_CASE("the trees refuse what they cannot do") {
  check_refused("cdp-queens --size 19", "Give a smaller one, or --first");
  check_refused("cdp-queens --size 33 --first", "from 1 to 32");
  check_refused("cdp-cliques --size 17", "from 2 to 16");
}
