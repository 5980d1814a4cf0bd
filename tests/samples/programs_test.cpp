// The samples as a user runs them.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "files.hpp"
#include "results.hpp"

using Catch::Matchers::ContainsSubstring;
using nlohmann::json;

namespace {

void check_real_graphs(json (*search)(const std::string&)) {
  const json expected = json::parse(std::ifstream(test_data("graphs/expected.json")));
  REQUIRE(expected.size() == 4);
  for (const auto& entry : expected.items()) {
    const json result = search("cdp-bfs '" + test_data("graphs/" + entry.key()) + "'");
    for (const char* key : {"vertices", "edges", "source", "reached", "depth", "level_sum"}) {
      CAPTURE(entry.key(), key);
      CHECK(result.at(key) == entry.value().at(key));
    }
  }
}

}  // namespace

TEST_CASE("cdp-bfs gives the known answers for real graphs on the host") {
  check_real_graphs(reference_result_of);
}

TEST_CASE("cdp-bfs gives the known answers for real graphs on the GPU") {
  check_real_graphs(verified_result_of);
}

TEST_CASE("cdp-bfs --pull gives the same levels") {
  for (const char* input : {"--grid 1", "--grid 300", "--rmat 20", "--rmat 12"}) {
    CAPTURE(input);
    const json pulled = verified_result_of(std::string("cdp-bfs --pull ") + input);
    const json expected = reference_result_of(std::string("cdp-bfs ") + input);
    CHECK(pulled.at("level_sum") == expected.at("level_sum"));
  }
  CHECK(verified_result_of("cdp-bfs --pull --rmat 12 --strict").at("reached") > 1);
  check_real_graphs(
      [](const std::string& command) { return verified_result_of(command + " --pull"); });
}

TEST_CASE("cdp-bfs matches the host on R-MAT scale 22 in the default workspace") {
  const json result = verified_result_of("cdp-bfs --rmat 22");
  CHECK(result.at("reached") > 2000000);
  CHECK(result.at("peak_workspace_bytes") <= 256 << 20);
}

TEST_CASE("cdp-bfs crosses a grid with no launch") {
  const json result = verified_result_of("cdp-bfs --grid 200");
  CHECK(result.at("depth") == 398);
  CHECK(result.at("launches") == 0);
}

TEST_CASE("cdp-bfs searches a graph with no edges") {
  const json result = verified_result_of("cdp-bfs --grid 1");
  CHECK(result.at("reached") == 1);
}

TEST_CASE("cdp-bfs starts from the id that it is given") {
  const temporary_file file("10 20\n20 30\n40 50\n");
  const json result = reference_result_of("cdp-bfs " + file.path() + " --source 020");
  CHECK(result.at("source") == 20);
  CHECK(result.at("reached") == 3);
  CHECK(result.at("level_sum") == 2);
}

TEST_CASE("cdp-bfs reads a file in the format that it is told") {
  const temporary_file pentagon("5 5\n2 5\n1 3\n2 4\n3 5\n1 4\n");
  const std::string command = "cdp-bfs " + pentagon.path();
  check_refused(command, "Give --format edge-list or --format metis");
  CHECK(reference_result_of(command + " --format metis").at("depth") == 2);
  CHECK(reference_result_of(command + " --format edge-list").at("edges") == 5);
  check_refused(command + " --format matrix-market", "line 1");
  check_refused(command + " --format gml", "metis");
  check_refused("cdp-bfs --grid 3 --format metis", "--format");
}

TEST_CASE("cdp-hello launches its tree") {
  const json small = verified_result_of("cdp-hello --depth 1");
  CHECK(small.at("tree") == "  host\n    grid 0\n      grid 1\n      grid 2");
  const json large = verified_result_of("cdp-hello --depth 12");
  CHECK(large.at("grids") == 8191);
}

TEST_CASE("cdp-staging stages a message both ways") {
  const json result =
      verified_result_of("cdp-staging --length " + std::to_string(GENERATE(0, 1, 1000003)));
  CHECK(result.at("raw") == "matches");
  CHECK(result.at("cdpkit") == "matches");
}

TEST_CASE("cdp-managed sums its squares") {
  cdp::testing::require_gpu();
  // The squares of 0 to 47, and of 1 to 48.
  CHECK(verified_result_of("cdp-managed --turns 2").at("sum") == 35720 + 38024);
  CHECK(verified_result_of("cdp-managed").at("turns") == 1000);
}

TEST_CASE("cdp-pinning pins over 1 GiB in two segments") {
  const json result = verified_result_of("cdp-pinning");
  CHECK(result.at("segments") == 2);
  CHECK(result.at("pinned_bytes") == result.at("bytes"));
  CHECK(verified_result_of("cdp-pinning --mib 0").at("segments") == 0);
}

TEST_CASE("cdp-meminfo ends its loop") {
  cdp::testing::require_gpu();
  CHECK(verified_result_of("cdp-meminfo --turns 1000").at("sum") == 500500);
}

TEST_CASE("each sample says when nothing ran on a GPU") {
  const std::string sample = GENERATE(
      "cdp-hello", "cdp-staging", "cdp-bfs", "cdp-managed", "cdp-pinning --mib 1", "cdp-meminfo",
      "cdp-quicksort --keys 9", "cdp-quadtree -o /dev/null",
      "cdp-mandelbrot -o /dev/null --width 9", "cdp-bezier -o /dev/null --curves 9",
      "cdp-triangles --rmat 9", "cdp-gather --sequences 9", "cdp-pipeline",
      "cdp-cg -o /dev/null --grid 9", "cdp-sssp --grid 9", "cdp-multigrid -o /dev/null --size 7",
      "cdp-spgemm --rmat 4", "cdp-bvh -o /dev/null --triangles 99", "cdp-cores --grid 9",
      "cdp-queens --size 5", "cdp-cliques --grid 9", "cdp-quadrature -o /dev/null");
  const outcome reference = run(sample + " --reference");
  CHECK(reference.status == 0);
  CHECK_THAT(reference.output, ContainsSubstring("nothing ran on a GPU"));
  const outcome missing = run(sample + " --device 1000");
  CHECK(missing.status == 77);
  CHECK_THAT(missing.output, ContainsSubstring("Use --reference"));
}

TEST_CASE("bad usage or input exits with status 2") {
  const temporary_file file("1 2\n2 three\n");
  const auto [arguments, words] = GENERATE_REF(
      table<std::string, std::string>({{file.path(), "line 2: the second vertex is 'three'"},
                                       {"/no/such/file", "cannot read"},
                                       {"--grid 3 --source 9", "no vertex 9"},
                                       {"--source -1", "expected a whole number"},
                                       {"--rmat 99", "from 1 to 26"},
                                       {"--grid 3 --rmat 3", "only one of"},
                                       {"--nonsense", "--nonsense"}}));
  check_refused("cdp-bfs " + arguments, words);
}
