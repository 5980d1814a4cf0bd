#include "facts.hpp"

#include <cdp/memory.hpp>
#include <sstream>

namespace doctor {
namespace {

std::vector<std::string> built_architectures() {
  const std::string setting = CDP_ARCHITECTURES;
  std::vector<std::string> codes;
  const bool is_all = setting.rfind("all", 0) == 0;
  // Such as `native`, or OFF where flags give them.
  if (setting.find_first_of("0123456789") != 0) {
    for (const int number : compiled_architectures()) {
      codes.push_back(std::to_string(number / 10) + "-real");
    }
    // `all` and `all-major` also keep PTX, for the last major version.
    if (is_all) {
      codes.push_back(std::to_string(compiled_architectures().back() / 100 * 10) + "-virtual");
    }
    return codes;
  }
  std::istringstream list(setting);
  for (std::string code; std::getline(list, code, ',');) codes.push_back(code);
  return codes;
}

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  cdp::check(cudaDeviceGetAttribute(&value, which, device));
  return value;
}

std::size_t limit(cudaLimit which) {
  std::size_t value = 0;
  cdp::check(cudaDeviceGetLimit(&value, which));
  return value;
}

/// From the driver, which may know this attribute where the toolkit does not.
std::optional<bool> uses_mps(int ordinal) {
  constexpr auto mps_enabled = static_cast<CUdevice_attribute>(133);
  int device = 0;
  int enabled = 0;
  if (cdp::detail::driver().get_device(&device, ordinal) != 0 ||
      cdp::detail::driver().get_attribute(&enabled, mps_enabled, device) != 0) {
    return std::nullopt;
  }
  return enabled != 0;
}

gpu_facts examine(int number) {
  gpu_facts gpu;
  gpu.number = number;
  gpu.name = cdp::device_name(number);
  gpu.architecture = 10 * attribute(cudaDevAttrComputeCapabilityMajor, number) +
                     attribute(cudaDevAttrComputeCapabilityMinor, number);
  gpu.uses_mps = uses_mps(number);
  gpu.has_managed_memory = attribute(cudaDevAttrManagedMemory, number) != 0;
  gpu.has_concurrent_managed_access = attribute(cudaDevAttrConcurrentManagedAccess, number) != 0;
  gpu.can_pin = attribute(cudaDevAttrHostRegisterSupported, number) != 0;
  gpu.can_pin_read_only = attribute(cudaDevAttrHostRegisterReadOnlySupported, number) != 0;
  gpu.has_watchdog = attribute(cudaDevAttrKernelExecTimeout, number) != 0;
  try {
    cdp::check(cudaSetDevice(number));
    const cdp::memory_status memory = cdp::memory_info(number);
    gpu.context = {memory.free_bytes, memory.total_bytes,
                   limit(cudaLimitDevRuntimePendingLaunchCount), limit(cudaLimitMallocHeapSize)};
    gpu.trial = run_trial();
  } catch (const cdp::error& error) {
    gpu.trial.failure = error.what();
  }
  return gpu;
}

}  // namespace

machine_facts gather_facts(std::optional<int> only_gpu) {
  machine_facts machine;
  cudaDriverGetVersion(&machine.driver);  // Where this fails, 0 is the answer.
  if (cudaRuntimeGetVersion(&machine.runtime) != cudaSuccess) machine.runtime = CUDART_VERSION;
  machine.architectures = built_architectures();
  machine.linux_release = cdp::detail::linux_release();
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) machine.visible_devices = visible;
  machine.why_no_gpu = cdp::why_no_gpu(only_gpu.value_or(0));
  if (machine.why_no_gpu) return machine;

  int count = 0;
  cdp::check(cudaGetDeviceCount(&count));
  for (int number = 0; number < count; ++number) {
    if (number == only_gpu.value_or(number)) machine.gpus.push_back(examine(number));
  }
  return machine;
}

}  // namespace doctor
