// One GPU through the driver's interface: any call of the runtime that tells of memory would start
// a context, and it cannot say whether one is alive.
#pragma once

#include <cdp/detail/cuda/nvml.hpp>
#include <cdp/error.hpp>

namespace cdp::detail {

inline const shared_library& load_driver() {
  static const shared_library driver("libcuda.so.1", "nvcuda.dll");
  return driver;
}

/// The runtime must have started the driver. Failures throw cdp::error as from `action`.
class driver_device {
 public:
  driver_device(int ordinal, const char* action, source_location where)
      : action_(action), where_(where) {
    check(driver_("cuDeviceGet", &device_, ordinal));
  }

  [[nodiscard]] bool has_primary_context() const {
    unsigned flags = 0;
    int active = 0;
    check(driver_("cuDevicePrimaryCtxGetState", device_, &flags, &active));
    return active != 0;
  }

  /// Whether the calling thread's current context, of any kind, is on this GPU.
  [[nodiscard]] bool has_current_context() const {
    int current = 0;
    return driver_("cuCtxGetDevice", &current) == 0 && current == device_;
  }

  [[nodiscard]] bool ask_nvml(nvml_memory& memory) const {
    device_uuid uuid = {};
    return driver_("cuDeviceGetUuid_v2", &uuid, device_) == 0 && detail::ask_nvml(uuid, memory);
  }

  void ask_current_context(std::size_t& free, std::size_t& total) const {
    check(driver_("cuMemGetInfo_v2", &free, &total));
  }

  /// Starts the primary context if need be. With `keeps`, that then stays for the next query.
  void ask_primary_context(std::size_t& free, std::size_t& total, bool keeps) const {
    void* context = nullptr;
    check(driver_("cuDevicePrimaryCtxRetain", &context, device_));
    int status = driver_("cuCtxPushCurrent_v2", context);
    if (status == 0) {
      status = driver_("cuMemGetInfo_v2", &free, &total);
      driver_("cuCtxPopCurrent_v2", &context);
    }
    if (!keeps || status != 0) driver_("cuDevicePrimaryCtxRelease_v2", device_);
    check(status);
  }

 private:
  /// The driver and the runtime give an error the same number.
  void check(int status) const {
    require(static_cast<cudaError_t>(status), action_, where_,
            status == cudaErrorMemoryAllocation
                ? "The GPU is too full to start a context. Free some of its memory."
                : "Run cdp-doctor.");
  }

  shared_library driver_ = load_driver();
  const char* action_;
  source_location where_;
  int device_ = 0;
};

}  // namespace cdp::detail
