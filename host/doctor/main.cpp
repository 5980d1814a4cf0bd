#include <CLI/CLI.hpp>
#include <cdp/detail/support/text.hpp>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "findings.hpp"

namespace {

using namespace doctor;
using json = nlohmann::ordered_json;

enum exit_status : std::uint8_t { exit_ready, exit_problem, exit_bad_usage, exit_no_gpu = 77 };

const char* name_of(level severity) {
  return severity == level::ok ? "ok" : severity == level::warning ? "warning" : "problem";
}

void print(const std::vector<finding>& findings) {
  for (const finding& each : findings) {
    std::printf("  %-8s %-15s %s\n", name_of(each.severity), each.topic.c_str(), each.text.c_str());
    if (!each.remedy.empty()) std::printf("%27s%s\n", "", each.remedy.c_str());
  }
}

void print_text(const machine_facts& machine) {
  std::puts("This machine and this build");
  print(judge_machine(machine));
  for (const gpu_facts& gpu : machine.gpus) {
    std::printf("GPU %d: %s\n", gpu.number, gpu.name.c_str());
    print(judge_gpu(machine, gpu));
  }
  std::puts(is_ready(machine) ? "Dynamic parallelism works here."
            : machine.gpus.empty()
                ? "There is no usable GPU, so nothing was tried."
                : "There is a problem with dynamic parallelism here; see above.");
}

template <class T>
json or_null(bool is_known, const T& value) {
  return is_known ? json(value) : json();
}

json as_json(const std::vector<finding>& findings) {
  json list = json::array();
  for (const finding& each : findings) {
    list.push_back({{"topic", each.topic},
                    {"level", name_of(each.severity)},
                    {"text", each.text},
                    {"remedy", or_null(!each.remedy.empty(), each.remedy)}});
  }
  return list;
}

json as_json(const machine_facts& machine, const gpu_facts& gpu) {
  const bool has_context = gpu.context.has_value();
  const context_facts context = gpu.context.value_or(context_facts{});
  return {{"number", gpu.number},
          {"name", gpu.name},
          {"architecture", gpu.architecture},
          {"mps", or_null(gpu.uses_mps.has_value(), gpu.uses_mps.value_or(false))},
          {"free_bytes", or_null(has_context, context.free_bytes)},
          {"total_bytes", or_null(has_context, context.total_bytes)},
          {"launch_pool", or_null(has_context, context.launch_pool)},
          {"heap_bytes", or_null(has_context, context.heap_bytes)},
          {"concurrent_managed_access", gpu.has_concurrent_managed_access},
          {"watchdog", gpu.has_watchdog},
          {"trial_passed", !gpu.trial.failure},
          {"resident", or_null(!gpu.trial.failure, gpu.trial.stayed_resident)},
          {"can_wait", or_null(!gpu.trial.failure, gpu.trial.can_wait)},
          {"findings", as_json(judge_gpu(machine, gpu))}};
}

void print_json(const machine_facts& machine) {
  using cdp::detail::version_text;
  json gpus = json::array();
  for (const gpu_facts& gpu : machine.gpus) gpus.push_back(as_json(machine, gpu));
  const json whole{{"ready", is_ready(machine)},
                   {"driver", or_null(machine.driver != 0, version_text(machine.driver))},
                   {"runtime", version_text(machine.runtime)},
                   {"architectures", machine.architectures},
                   {"linux", or_null(!machine.linux_release.empty(), machine.linux_release)},
                   {"findings", as_json(judge_machine(machine))},
                   {"gpus", gpus}};
  // The environment need not be valid UTF-8.
  std::puts(whole.dump(-1, ' ', false, json::error_handler_t::replace).c_str());
}

int run(int argc, char** argv) {
  CLI::App app("Tells whether this machine and this build can run CUDA dynamic parallelism.",
               "cdp-doctor");
  app.footer("Exit status: 0 ready, 1 a problem, 2 bad usage, 77 no usable GPU.");
  bool wants_json = false;
  std::optional<int> device;
  app.add_flag("--json", wants_json, "Print one JSON object");
  app.add_option("--device", device, "Examine this GPU alone")
      ->type_name("N")
      ->check(CLI::Range(0, 1023));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_ready : exit_bad_usage;
  }

  const machine_facts machine = gather_facts(device);
  wants_json ? print_json(machine) : print_text(machine);
  for (const gpu_facts& gpu : machine.gpus) {
    if (!gpu.trial.is_still_running) continue;
    std::fflush(stdout);
    std::_Exit(exit_problem);  // CUDA's own exit would wait for the trial.
  }
  return machine.gpus.empty() ? exit_no_gpu : is_ready(machine) ? exit_ready : exit_problem;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cdp-doctor: %s\n", error.what());
    return exit_problem;
  }
}
