// --trace, which every sample has.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <set>

#include "files.hpp"
#include "results.hpp"

using Catch::Matchers::ContainsSubstring;
using nlohmann::json;

namespace {

/// The statistics that a sample reports, from the trace's file alone.
json statistics_in(const json& trace) {
  std::map<std::string, std::uint64_t> sums{{"waves", 0},          {"resident_waves", 0},
                                            {"launches", 0},       {"items", 0},
                                            {"runtime_copies", 0}, {"kernel_copies", 0}};
  std::set<std::pair<std::uint64_t, std::uint64_t>> launched;  // Runs and waves.
  for (const json& event : trace.at("traceEvents")) {
    const auto count = [&](const char* key) { return event.at("args").value(key, 0ULL); };
    if (event.value("cat", "") == "wave") {
      sums["waves"] += count("wave") == 0 ? 0 : 1;
      sums["kernel_copies"] += count("warp_copies");
    }
    if (event.value("cat", "") != "child") continue;
    const std::string engine = event.at("args").at("engine");
    sums["launches"] += count("launches");
    if (engine == "wide" || engine == "resident" || engine == "blocks") {
      sums["items"] += count("items");
    }
    if (count("launches") != 0 || engine == "runtime_copy") {
      launched.emplace(count("run"), count("wave"));
    }
    if (engine == "runtime_copy") ++sums["runtime_copies"];
    if (engine == "kernel_copy") sums["kernel_copies"] += count("calls");
  }
  sums["resident_waves"] = sums["waves"] - launched.size();
  return sums;
}

}  // namespace

TEST_CASE("a sample's trace accounts for all that its statistics count") {
  cdp::testing::require_gpu();
  const temporary_folder folder;
  const std::string picture = " -o " + folder.path("picture");
  const std::string path = folder.path("trace.json");
  for (const std::string& command : std::vector<std::string>{
           "cdp-bfs --rmat 18", "cdp-bfs --grid 300", "cdp-bfs --rmat 12 --strict", "cdp-quicksort",
           "cdp-quadtree" + picture, "cdp-mandelbrot" + picture, "cdp-bezier" + picture,
           "cdp-triangles", "cdp-gather", "cdp-pipeline"}) {
    CAPTURE(command);
    const json result = verified_result_of(std::string(command).append(" --trace ").append(path));
    const json trace = json::parse(content_of(path));
    CHECK(trace.at("otherData").at("dropped") == 0);
    CHECK(result.at("waves") > 0);
    const json traced = statistics_in(trace);
    for (const auto& sum : traced.items()) {
      CAPTURE(sum.key());
      CHECK(result.at(sum.key()) == sum.value());
    }
  }
}

TEST_CASE("a sample with no statistics writes a trace too") {
  const temporary_folder folder;
  const std::string command = GENERATE("cdp-hello", "cdp-staging", "cdp-meminfo");
  verified_result_of(command + " --trace " + folder.path("trace.json"));
  const json traced = statistics_in(json::parse(content_of(folder.path("trace.json"))));
  CHECK((traced.at("waves") == 0) == (command == "cdp-meminfo"));
}

TEST_CASE("a sample says how much its trace dropped") {
  const temporary_folder folder;
  const json result =
      verified_result_of("cdp-bfs --grid 100 --trace-events 20 --trace " + folder.path("t.json"));
  CHECK_THAT(result.at("trace_summary"), ContainsSubstring("events were dropped"));
  CHECK(json::parse(content_of(folder.path("t.json"))).at("otherData").at("dropped") > 150);
}

TEST_CASE("a trace that cannot be written is refused before the work") {
  const temporary_folder folder;
  const temporary_file graph("1 2\n");
  const std::string path = folder.path("t.json");
  check_refused("cdp-bfs --trace " + folder.path("missing/t.json"), "missing");
  check_refused("cdp-bfs " + graph.path() + " --trace " + graph.path(), "would replace the input");
  check_refused("cdp-bezier -o " + path + " --trace " + path, "would both be");
  check_refused("cdp-bfs --reference --trace " + path, "excludes");
  check_refused("cdp-bfs --trace-events 5", "requires --trace");
  check_refused("cdp-bfs --trace-events 0 --trace " + path, "from 1 to");
  CHECK(content_of(graph.path()) == "1 2\n");
  CHECK_FALSE(std::filesystem::exists(path));
}
