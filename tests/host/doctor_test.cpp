#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "findings.hpp"

using Catch::Matchers::ContainsSubstring;
using namespace doctor;

namespace {

struct sound_machine {
  machine_facts machine{13000,
                        13000,
                        {"80-real", "90"},
                        "6.8.0",
                        {},
                        {},
                        {{0,
                          "H100",
                          90,
                          false,
                          true,
                          true,
                          true,
                          true,
                          context_facts{1U << 30, 1U << 31, 2048, 8U << 20},
                          {}}}};
  gpu_facts& gpu = machine.gpus[0];

  /// Requires that every other topic is fine. Returns the text and the remedy.
  [[nodiscard]] std::string only(const std::string& topic, level severity) const {
    std::vector<finding> all = judge_machine(machine);
    for (const gpu_facts& each : machine.gpus) {
      for (const finding& found : judge_gpu(machine, each)) all.push_back(found);
    }
    std::string said;
    level worst = level::ok;
    for (const finding& found : all) {
      CAPTURE(found.topic, found.text);
      CHECK(found.remedy.empty() == (found.severity == level::ok));
      CHECK((found.topic == topic || found.severity == level::ok));
      worst = std::max(worst, found.severity);
      if (found.topic == topic) said += found.text + " " + found.remedy;
    }
    CHECK(worst == severity);
    CHECK(is_ready(machine) == (severity != level::problem));
    return said;
  }
};

}  // namespace

TEST_CASE_METHOD(sound_machine, "the doctor finds nothing wrong with a sound machine") {
  CHECK_THAT(only("launch_pool", level::ok), ContainsSubstring("enough for 16 executors"));
}

TEST_CASE_METHOD(sound_machine, "the doctor holds a GPU against the architectures built in") {
  const auto [code, architecture, severity] =
      GENERATE(table<std::string, int, level>({{"90", 90, level::ok},
                                               {"80-real", 86, level::ok},
                                               {"90a", 90, level::ok},
                                               {"100f-real", 103, level::ok},
                                               {"80", 90, level::warning},
                                               {"90-virtual", 90, level::warning},
                                               {"90", 120, level::warning},
                                               {"80-real", 90, level::problem},
                                               {"86", 80, level::problem},
                                               {"90a", 100, level::problem},
                                               {"100a", 103, level::problem},
                                               {"100f", 120, level::problem}}));
  CAPTURE(code, architecture);
  machine.architectures = {code};
  gpu.architecture = architecture;
  const std::string number = std::to_string(architecture);
  CHECK_THAT(only("architecture", severity),
             ContainsSubstring(severity == level::ok ? "sm_" + number
                                                     : "-DCMAKE_CUDA_ARCHITECTURES=" + number));
}

TEST_CASE_METHOD(sound_machine, "the doctor holds the driver against the runtime") {
  const auto [driver, runtime, severity, words] = GENERATE(table<int, int, level, std::string>(
      {{0, 13000, level::problem, "No NVIDIA driver"},
       {11080, 12000, level::problem, "cdpkit needs CUDA 12.0"},
       {12090, 13000, level::problem, "or build with CUDA 12.9"},
       {13000, 13020, level::warning, "cannot compile this build's PTX"},
       {12040, 12000, level::warning, "cannot be captured"},
       {13000, 12000, level::ok, "for CUDA 13.0; this build's runtime is 12.0"}}));
  machine.driver = driver;
  machine.runtime = runtime;
  CHECK_THAT(only("driver", severity), ContainsSubstring(words));
}

TEST_CASE_METHOD(sound_machine, "the doctor names each other trouble and its remedy") {
  const auto check = [&](const char* topic, level severity, const char* words) {
    CHECK_THAT(only(topic, severity), ContainsSubstring(words));
  };
  SECTION("an old GPU") {
    gpu.architecture = 61;
    check("architecture", level::problem, "needs sm_70");
  }
  SECTION("MPS") {
    gpu.uses_mps = true;
    check("mps", level::problem, "no dynamic parallelism");
    check("mps", level::problem, "CUDA_MPS_PIPE_DIRECTORY");
  }
  SECTION("a watchdog") {
    gpu.has_watchdog = true;
    check("watchdog", level::warning, "cudaErrorLaunchTimeout (702). Split long work");
  }
  SECTION("small waves that were launched") {
    gpu.trial.stayed_resident = false;
    check("resident", level::warning, "took a launch");
  }
  SECTION("children that do not start beside their parents") {
    gpu.trial.can_wait = false;
    check("waiting", level::warning, "cdp::synchronize will fail");
  }
  SECTION("Linux 6.11") {
    machine.linux_release = "6.11.0-9-generic";
    check("pinning", level::warning, "over 2 GiB");
  }
  SECTION("WSL") {
    machine.linux_release = "5.15.167.4-microsoft-standard-WSL2";
    check("pinning", level::warning, "half of RAM");
  }
  SECTION("no registration") {
    gpu.can_pin = false;
    check("pinning", level::warning, "cdp::pinned_buffer");
  }
  SECTION("no concurrent managed access") {
    gpu.has_concurrent_managed_access = false;
    check("managed_memory", level::warning, "cdp::managed_buffer");
  }
  SECTION("a full GPU") {
    gpu.context = context_facts{1U << 20, 1U << 31, 2048, 0};
    check("memory", level::warning, "1 MiB of 2048 MiB");
  }
  SECTION("no context") {
    gpu.context.reset();
    gpu.trial.failure = "it is busy.";
    check("trial", level::problem, "It failed: it is busy. See in nvidia-smi");
  }
  SECTION("hidden GPUs") {
    machine.gpus.clear();
    machine.why_no_gpu = "CUDA found no usable GPU.";
    machine.visible_devices = "";
    check("gpu", level::problem, "CUDA_VISIBLE_DEVICES is ''");
  }
}
