// A model of the CUDA runtime, the driver and NVML, linked in their place. It has two GPUs and one
// host thread. Work in a stream runs as late as CUDA allows: only once something waits for it.
//
// What CUDA would refuse, it refuses. What would crash or corrupt, it notes as a violation, and a
// test that leaves one, or leaks anything, fails.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string>
#include <vector>

namespace model {

constexpr int gpus = 2;
constexpr std::size_t context_bytes = std::size_t{524} << 20;

/// They differ, so that a test can tell which GPU answered.
constexpr std::size_t total_bytes(int device) { return std::size_t{80} << (30 - device); }

struct machine_traits {
  bool has_driver = true;
  bool has_nvml = true;
  bool is_mig = false;
  bool has_concurrent_managed_access = true;
  bool first_gpu_is_concurrent_anyway = false;
  bool can_register = true;
  bool can_register_read_only = true;
  bool can_register_shared_writable = true;
  std::size_t largest_registration = ~std::size_t{0};
  std::size_t pinning_limit = ~std::size_t{0};
  std::string linux_release = "6.8.0-45-generic";
};

struct machine_counts {
  std::size_t calls = 0;
  std::size_t contexts_started = 0;
  std::size_t queries_without_context = 0;  // compute-sanitizer reports each.
  std::size_t nvml_starts = 0;
  std::size_t attachments = 0;
  std::size_t largest_registration_tried = 0;
};

machine_traits& traits();
const machine_counts& counts();

/// Makes call number `call`, as `counts()` numbers them, fail. One that frees still frees.
void fail_call(std::size_t call, cudaError_t status);

/// Allocations, registrations, streams, events, graphs, and contexts that are created or pushed.
std::size_t live_resources();

bool has_context(int device);

/// From now on the host thread is one that has made no call yet.
void become_new_thread();

/// Since this was last called.
std::vector<std::string> take_violations();

}  // namespace model
