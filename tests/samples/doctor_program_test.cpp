#include <catch2/matchers/catch_matchers_string.hpp>
#include <cdp/testing/require_gpu.hpp>
#include <nlohmann/json.hpp>

#include "programs.hpp"

using Catch::Matchers::ContainsSubstring;
using nlohmann::json;

TEST_CASE("cdp-doctor passes its trial") {
  cdp::testing::require_gpu();
  const outcome ran = run("cdp-doctor --json --device 0");
  CAPTURE(ran.output);
  REQUIRE(ran.status == 0);
  const json report = json::parse(ran.output);
  CHECK(report.at("ready") == true);
  REQUIRE(report.at("gpus").size() == 1);
  const json& gpu = report.at("gpus")[0];
  CHECK(gpu.at("name") == cdp::device_name());
  CHECK(gpu.at("trial_passed") == true);
  CHECK(gpu.at("resident") == true);
  CHECK(gpu.at("can_wait") == true);
  CHECK(gpu.at("watchdog").is_boolean());
  CHECK(gpu.at("launch_pool") == 2048);
  CHECK_THAT(run("cdp-doctor").output, ContainsSubstring("Dynamic parallelism works here."));
}

TEST_CASE("cdp-doctor explains that there is no GPU and exits 77") {
  const outcome text = run("cdp-doctor", "CUDA_VISIBLE_DEVICES=");
  CHECK(text.status == 77);
  CHECK_THAT(text.output, ContainsSubstring("No NVIDIA driver is installed") ||
                              ContainsSubstring("CUDA_VISIBLE_DEVICES is ''"));

  const outcome ran = run("cdp-doctor --json --device 1000");
  CHECK(ran.status == 77);
  const json report = json::parse(ran.output);
  CHECK(report.at("ready") == false);
  CHECK(report.at("gpus").empty());
  CHECK(report.at("runtime") == cdp::detail::version_text(CUDART_VERSION));
  CHECK_FALSE(report.at("architectures").empty());
}

TEST_CASE("cdp-doctor exits 2 on bad usage") {
  CHECK(run("cdp-doctor --device -1").status == 2);
  CHECK(run("cdp-doctor --nonsense").status == 2);
}
