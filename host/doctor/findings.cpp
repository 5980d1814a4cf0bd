#include "findings.hpp"

#include <algorithm>
#include <cdp/detail/support/executor_needs.hpp>
#include <cdp/detail/support/host_system.hpp>
#include <cdp/detail/support/statuses.hpp>
#include <cdp/detail/support/text.hpp>

namespace doctor {
namespace {

using cdp::detail::mebibyte;
using cdp::detail::size_text;
using cdp::detail::version_text;

std::string list_text(const std::vector<std::string>& codes) {
  std::string text;
  for (const std::string& code : codes) text += (text.empty() ? "" : ";") + code;
  return text;
}

finding judge_driver(const machine_facts& machine) {
  const std::string built = "this build's runtime is " + version_text(machine.runtime) + ".";
  if (machine.driver == 0) {
    return {"driver", level::problem, "No NVIDIA driver is installed; " + built,
            "Install one. In a container, pass the GPU in, as with docker's --gpus all."};
  }
  const std::string text = "It is for CUDA " + version_text(machine.driver) + "; " + built;
  const std::string remedy = "Update the driver, or build with CUDA " +
                             version_text(std::max(machine.driver, 12000)) + ".";
  if (machine.driver < 12000) {
    return {"driver", level::problem, text, "Update the driver: cdpkit needs CUDA 12.0."};
  }
  if (machine.driver / 1000 < machine.runtime / 1000) {
    return {"driver", level::problem, text, remedy};
  }
  if (machine.driver < machine.runtime) {
    return {"driver", level::warning, text + " The driver cannot compile this build's PTX.",
            remedy};
  }
  if (machine.driver < cdp::detail::least_driver_for_graphs) {
    return {"driver", level::warning, text + " Runs cannot be captured in CUDA graphs.",
            "For that, update the driver to one for CUDA 12.8."};
  }
  return {"driver", level::ok, text};
}

finding judge_host_pinning(const machine_facts& machine) {
  if (machine.linux_release.empty() ||
      machine.linux_release.find("microsoft") != std::string::npos) {
    return {"pinning", level::warning, "Windows and WSL pin at most about half of RAM, in all.",
            "For more, use a cdp::pinned_region with pinning_options::allow_partial."};
  }
  const std::string text = "Linux " + machine.linux_release;
  if (!cdp::detail::is_linux_6_11(machine.linux_release)) {
    return {"pinning", level::ok, text + " has no known limit on pinning but free RAM."};
  }
  return {"pinning", level::warning,
          text +
              " cannot pin over 2 GiB in one call, and a failed call leaks the pages until a "
              "reboot.",
          "Use cdp::pinned_region, which pins in segments, or update the kernel."};
}

enum class coverage : std::uint8_t { none, ptx, machine_code };

/// `code` is an entry of CUDA_ARCHITECTURES. A suffix `a` binds it to one architecture, and `f` to
/// one major version, as all machine code is.
coverage coverage_by(const std::string& code, int architecture) {
  char* rest = nullptr;
  const long number = std::strtol(code.c_str(), &rest, 10);
  const std::string suffix = rest;
  const bool is_same_major = number / 10 == architecture / 10;
  if (number > architecture || (*rest == 'a' && number != architecture) ||
      (*rest == 'f' && !is_same_major)) {
    return coverage::none;
  }
  if (is_same_major && suffix.find("-virtual") == std::string::npos) return coverage::machine_code;
  return suffix.find("-real") == std::string::npos ? coverage::ptx : coverage::none;
}

finding judge_architecture(const machine_facts& machine, const gpu_facts& gpu) {
  const std::string number = std::to_string(gpu.architecture);
  const std::string text = "It is sm_" + number + ", ";
  if (gpu.architecture < 70) {
    return {"architecture", level::problem, text + "and cdpkit needs sm_70 or later.",
            "Use another GPU."};
  }
  coverage best = coverage::none;
  for (const std::string& code : machine.architectures) {
    best = std::max(best, coverage_by(code, gpu.architecture));
  }
  const std::string remedy = "Build with -DCMAKE_CUDA_ARCHITECTURES=" + number + ".";
  if (best == coverage::machine_code) {
    return {"architecture", level::ok, text + "and this build has machine code for it."};
  }
  if (best == coverage::none) {
    return {"architecture", level::problem, text + "and this build has no code for it.", remedy};
  }
  if (machine.driver < machine.runtime) {
    return {"architecture", level::problem,
            text + "and this build has only PTX for it, which is too new for the driver.", remedy};
  }
  return {"architecture", level::warning,
          text +
              "and this build has only PTX for it, which the driver compiles at a slow first "
              "start.",
          remedy};
}

finding judge_mps(const gpu_facts& gpu) {
  if (!gpu.uses_mps) {
    return {"mps", level::ok, "This driver cannot tell; under MPS the trial fails."};
  }
  if (!*gpu.uses_mps) return {"mps", level::ok, "It is not in use."};
  return {"mps", level::problem, "It is in use, and CUDA allows no dynamic parallelism under it.",
          cdp::detail::mps_remedy};
}

finding judge_memory(const context_facts& context) {
  const std::string text = std::to_string(context.free_bytes / mebibyte) + " MiB of " +
                           std::to_string(context.total_bytes / mebibyte) + " MiB are free.";
  if (context.free_bytes >= cdp::detail::default_workspace_bytes) {
    return {"memory", level::ok, text};
  }
  return {"memory", level::warning, text + " That is less than an executor's default workspace.",
          "Free some, or lower executor_options::workspace_bytes."};
}

finding judge_launch_pool(const context_facts& context) {
  const std::size_t executors = context.launch_pool / cdp::detail::executor_pool_slots;
  const std::string text = "It holds " + std::to_string(context.launch_pool) +
                           " pending launches, enough for " + std::to_string(executors) +
                           " executors side by side.";
  if (executors != 0) return {"launch_pool", level::ok, text};
  return {"launch_pool", level::problem, text,
          "Leave cudaLimitDevRuntimePendingLaunchCount at its default."};
}

finding judge_managed(const gpu_facts& gpu) {
  if (!gpu.has_managed_memory) {
    return {"managed_memory", level::warning, "This GPU has none.",
            "Use cdp::device_buffer and cdp::pinned_buffer."};
  }
  if (gpu.has_concurrent_managed_access) {
    return {"managed_memory", level::ok, "The host may touch it while kernels run."};
  }
  return {"managed_memory", level::warning,
          "The host crashes if it touches plain managed memory while any kernel runs.",
          "Use cdp::managed_buffer, which is safe here."};
}

finding judge_gpu_pinning(const gpu_facts& gpu) {
  if (!gpu.can_pin) {
    return {"pinning", level::warning, "It cannot pin memory that is already allocated.",
            "Use cdp::pinned_buffer in place of cdp::pinned_region."};
  }
  return {"pinning", level::ok,
          gpu.can_pin_read_only ? "It can pin your own memory, also if that is read-only."
                                : "It can pin your own memory, unless that is read-only."};
}

finding judge_watchdog(const gpu_facts& gpu) {
  if (!gpu.has_watchdog) return {"watchdog", level::ok, "Kernels may run for any time."};
  return {"watchdog", level::warning,
          "A display's watchdog may end a run that takes more than a few seconds, with "
          "cudaErrorLaunchTimeout (702).",
          cdp::detail::watchdog_remedy};
}

finding judge_resident(const trial_result& trial) {
  if (trial.stayed_resident) {
    return {"resident", level::ok, "A loop of small waves stayed in one kernel."};
  }
  return {"resident", level::warning,
          "Each wave of a loop of small waves took a launch, which is slower.",
          "Build without CDP_LAUNCH_EVERY_WAVE, or use a larger slice of the GPU."};
}

finding judge_waiting(const trial_result& trial) {
  if (trial.can_wait) {
    return {"waiting", level::ok, "A program, and cdp::synchronize, waited for a child."};
  }
  return {"waiting", level::warning,
          "A parent could not wait for its child, so cdp::synchronize will fail, as will a team's "
          "launch, for_each_block and run_cub.",
          "Start such work from continuations, which need no wait."};
}

bool has_problem(const std::vector<finding>& findings) {
  return std::any_of(findings.begin(), findings.end(),
                     [](const finding& each) { return each.severity == level::problem; });
}

finding judge_trial(const gpu_facts& gpu, bool is_explained) {
  if (!gpu.trial.failure) {
    return {"trial", level::ok, "A kernel staged a copy, and launched a child that read it."};
  }
  return {"trial", level::problem, "It failed: " + *gpu.trial.failure,
          is_explained ? "Mend the problem above."
                       : "See in nvidia-smi whether the GPU is full, or in an exclusive mode."};
}

}  // namespace

std::vector<finding> judge_machine(const machine_facts& machine) {
  std::vector<finding> findings{
      judge_driver(machine),
      {"build", level::ok, "It is for the architectures " + list_text(machine.architectures) + "."},
      judge_host_pinning(machine)};
  if (machine.why_no_gpu && machine.driver != 0) {
    findings.push_back({"gpu", level::problem, *machine.why_no_gpu,
                        machine.visible_devices
                            ? "CUDA_VISIBLE_DEVICES is '" + *machine.visible_devices +
                                  "'. Correct it or unset it, and see what nvidia-smi lists."
                            : "See what nvidia-smi lists."});
  }
  return findings;
}

std::vector<finding> judge_gpu(const machine_facts& machine, const gpu_facts& gpu) {
  std::vector<finding> findings{judge_architecture(machine, gpu), judge_mps(gpu)};
  if (gpu.context) {
    findings.push_back(judge_memory(*gpu.context));
    findings.push_back(judge_launch_pool(*gpu.context));
    findings.push_back({"heap", level::ok,
                        "malloc in a kernel has " + size_text(gpu.context->heap_bytes) +
                            ". cdpkit uses none of it."});
  }
  findings.push_back(judge_managed(gpu));
  findings.push_back(judge_gpu_pinning(gpu));
  findings.push_back(judge_watchdog(gpu));
  findings.push_back(judge_trial(gpu, has_problem(findings)));
  if (!gpu.trial.failure) {
    findings.push_back(judge_resident(gpu.trial));
    findings.push_back(judge_waiting(gpu.trial));
  }
  return findings;
}

bool is_ready(const machine_facts& machine) {
  return !machine.gpus.empty() && !has_problem(judge_machine(machine)) &&
         std::none_of(machine.gpus.begin(), machine.gpus.end(),
                      [&](const gpu_facts& gpu) { return has_problem(judge_gpu(machine, gpu)); });
}

}  // namespace doctor
