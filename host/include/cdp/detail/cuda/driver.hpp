// One GPU through the driver's interface: any call of the runtime that tells of memory would start
// a context, and it cannot say whether one is alive.
#pragma once

#include <cudaTypedefs.h>

#include <cdp/detail/cuda/nvml.hpp>
#include <cdp/error.hpp>

namespace cdp::detail {

inline const shared_library& load_driver() {
  static const shared_library driver("libcuda.so.1", "nvcuda.dll");
  return driver;
}

struct driver_calls {
  shared_library::function<PFN_cuDeviceGet_v2000> get_device{load_driver(), "cuDeviceGet"};
  shared_library::function<PFN_cuDeviceGetAttribute_v2000> get_attribute{load_driver(),
                                                                         "cuDeviceGetAttribute"};
  shared_library::function<PFN_cuDeviceGetUuid_v11040> get_uuid{load_driver(),
                                                                "cuDeviceGetUuid_v2"};
  shared_library::function<PFN_cuDevicePrimaryCtxGetState_v7000> primary_state{
      load_driver(), "cuDevicePrimaryCtxGetState"};
  shared_library::function<PFN_cuDevicePrimaryCtxRetain_v7000> retain_primary{
      load_driver(), "cuDevicePrimaryCtxRetain"};
  shared_library::function<PFN_cuDevicePrimaryCtxRelease_v11000> release_primary{
      load_driver(), "cuDevicePrimaryCtxRelease_v2"};
  shared_library::function<PFN_cuCtxPushCurrent_v4000> push_context{load_driver(),
                                                                    "cuCtxPushCurrent_v2"};
  shared_library::function<PFN_cuCtxPopCurrent_v4000> pop_context{load_driver(),
                                                                  "cuCtxPopCurrent_v2"};
  shared_library::function<PFN_cuCtxGetCurrent_v4000> current_context{load_driver(),
                                                                      "cuCtxGetCurrent"};
  shared_library::function<PFN_cuCtxGetDevice_v2000> context_device{load_driver(),
                                                                    "cuCtxGetDevice"};
  shared_library::function<PFN_cuStreamGetCtx_v9020> stream_context{load_driver(),
                                                                    "cuStreamGetCtx"};
  shared_library::function<PFN_cuMemGetInfo_v3020> memory_info{load_driver(), "cuMemGetInfo_v2"};
};

CDP_DETAIL_COLD inline driver_calls load_driver_calls() { return driver_calls{}; }

CDP_DETAIL_APART inline const driver_calls& driver() {
  static const driver_calls calls = load_driver_calls();
  return calls;
}

constexpr int no_device = -1;

/// The GPU of the calling thread's context, or `no_device`. With no context, asking for its GPU is
/// an error, which compute-sanitizer would report.
inline int context_device() noexcept {
  CUcontext context = nullptr;
  if (driver().current_context(&context) != 0 || context == nullptr) return no_device;
  int device = 0;
  return driver().context_device(&device) == 0 ? device : no_device;
}

/// The runtime must have started the driver. Failures throw cdp::error as from `action`.
class driver_device {
 public:
  driver_device(int ordinal, const char* action, source_location where)
      : action_(action), where_(where) {
    check(driver().get_device(&device_, ordinal));
  }

  [[nodiscard]] bool has_primary_context() const {
    unsigned flags = 0;
    int active = 0;
    check(driver().primary_state(device_, &flags, &active));
    return active != 0;
  }

  /// Whether the calling thread's current context, of any kind, is on this GPU.
  [[nodiscard]] bool has_current_context() const { return context_device() == device_; }

  [[nodiscard]] bool ask_nvml(nvml_memory& memory) const {
    CUuuid uuid{};
    return driver().get_uuid(&uuid, device_) == 0 && detail::ask_nvml(uuid.bytes, memory);
  }

  void ask_current_context(std::size_t& free, std::size_t& total) const {
    check(driver().memory_info(&free, &total));
  }

  /// Starts the primary context if need be. With `keeps`, that then stays for the next query.
  void ask_primary_context(std::size_t& free, std::size_t& total, bool keeps) const {
    CUcontext context = nullptr;
    check(driver().retain_primary(&context, device_));
    int status = driver().push_context(context);
    if (status == 0) {
      status = driver().memory_info(&free, &total);
      driver().pop_context(&context);
    }
    if (!keeps || status != 0) driver().release_primary(device_);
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

  const char* action_;
  source_location where_;
  int device_ = 0;
};

}  // namespace cdp::detail
