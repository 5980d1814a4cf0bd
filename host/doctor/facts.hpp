// What cdp-doctor learns of the machine and of its own build, before it judges any of it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace doctor {

struct trial_result {
  std::optional<std::string> failure;
  bool is_still_running = false;
  bool stayed_resident = true;  ///< Its loop of small waves, if it did not fail.
  bool can_wait = true;         ///< For a child, in a program and with cdp::synchronize.
};

/// What takes a context to learn.
struct context_facts {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  std::size_t launch_pool = 0;
  std::size_t heap_bytes = 0;
};

struct gpu_facts {
  int number = 0;
  std::string name;
  int architecture = 0;  ///< 90 for sm_90.
  std::optional<bool> uses_mps;
  bool has_managed_memory = false;
  bool has_concurrent_managed_access = false;
  bool can_pin = false;
  bool can_pin_read_only = false;
  std::optional<context_facts> context;
  trial_result trial;
  bool has_watchdog = false;
};

struct machine_facts {
  int driver = 0;  ///< 13000 for CUDA 13.0, and 0 with no driver.
  int runtime = 0;
  std::vector<std::string> architectures;  ///< As in CUDA_ARCHITECTURES: 90, 90-real, 90-virtual.
  std::string linux_release;
  std::optional<std::string> why_no_gpu;
  std::optional<std::string> visible_devices;
  std::vector<gpu_facts> gpus;
};

/// Of every GPU, or of `only_gpu`. It runs a trial on each.
machine_facts gather_facts(std::optional<int> only_gpu);

/// On the current GPU: a kernel stages a buffer, and launches a child on the copy. Then a loop
/// of small waves runs, and a program and a raw kernel wait for a child.
trial_result run_trial();

/// As `__CUDA_ARCH_LIST__` gave them to the trial.
std::vector<int> compiled_architectures();

}  // namespace doctor
