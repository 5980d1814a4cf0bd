// Contexts, and the driver and NVML as the dynamic loader gives them.
#include <algorithm>
#include <cstring>
#include <string_view>

#include "state.hpp"

namespace model {
namespace {

constexpr std::size_t reserved_bytes = std::size_t{480} << 20;

std::size_t free_bytes(int device) {
  const machine& now = state();
  const std::size_t contexts =
      (now.primary[device].references != 0 ? 1 : 0) +
      std::count_if(now.created_contexts.begin(), now.created_contexts.end(),
                    [&](const auto& each) { return each->device == device; });
  return total_bytes(device) - contexts * context_bytes - allocated_bytes(device);
}

context* current_context() {
  return state().context_stack.empty() ? nullptr : state().context_stack.back();
}

int retain(context& retained) {
  if (retained.references == 0) {
    if (free_bytes(retained.device) < context_bytes) return cudaErrorMemoryAllocation;
    ++state().counts.contexts_started;
  }
  ++retained.references;
  return 0;
}

void make_current(int device) {
  machine& now = state();
  context& primary = now.primary[device];
  if (!std::exchange(primary.is_held_by_runtime, true)) retain(primary);
  if (!now.context_stack.empty()) now.context_stack.pop_back();
  now.context_stack.push_back(&primary);
}

namespace driver {

int get_device(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}

int get_uuid(unsigned char (*uuid)[16], int device) {
  for (int i = 0; i < 16; ++i) (*uuid)[i] = 0x11 * i;
  (*uuid)[15] = device;
  return 0;
}

int get_primary_state(int device, unsigned* flags, int* active) {
  *flags = 0;
  *active = state().primary[device].references != 0 ? 1 : 0;
  return 0;
}

int retain_primary(void** handle, int device) {
  *handle = &state().primary[device];
  return retain(state().primary[device]);
}

int release_primary(int device) {
  --state().primary[device].references;
  return 0;
}

int create(void** handle, unsigned /*flags*/, int device) {
  auto made = std::make_unique<context>(context{device});
  if (const int status = retain(*made)) return status;
  *handle = made.get();
  state().context_stack.push_back(made.get());
  state().created_contexts.push_back(std::move(made));
  return 0;
}

int destroy(void* handle) {
  auto& stack = state().context_stack;
  auto& created = state().created_contexts;
  stack.erase(std::remove(stack.begin(), stack.end(), handle), stack.end());
  created.erase(std::find_if(created.begin(), created.end(),
                             [&](const auto& each) { return each.get() == handle; }));
  return 0;
}

int push(void* handle) {
  state().context_stack.push_back(static_cast<context*>(handle));
  ++state().pushed_contexts;
  return 0;
}

int pop(void** handle) {
  *handle = current_context();
  state().context_stack.pop_back();
  --state().pushed_contexts;
  return 0;
}

int get_current(void** handle) {
  *handle = current_context();
  return 0;
}

int get_current_device(int* device) {
  *device = current_device();
  if (current_context() != nullptr) return 0;
  ++state().counts.queries_without_context;
  return cudaErrorDeviceUninitialized;
}

int get_context_of(cudaStream_t handle, void** found) {
  const std::shared_ptr<stream> asked = find_stream(handle);
  if (!asked) return cudaErrorInvalidResourceHandle;
  *found = &state().primary[asked->device];
  return 0;
}

int get_memory(std::size_t* free, std::size_t* total) {
  if (current_context() == nullptr) return cudaErrorDeviceUninitialized;
  *free = free_bytes(current_device());
  *total = total_bytes(current_device());
  return state().sticky_error;
}

}  // namespace driver

namespace nvml {

constexpr int not_started = 1;
constexpr int not_found = 6;
constexpr int wrong_version = 25;

int start() {
  ++state().counts.nvml_starts;
  return 0;
}

int find(const char* uuid, void** handle) {
  if (counts().nvml_starts == 0) return not_started;
  for (int device = 0; device < gpus; ++device) {
    *handle = &state().primary[device];
    const std::string prefix = traits().is_mig ? "MIG" : "GPU";
    if (uuid == prefix + "-00112233-4455-6677-8899-aabbccddee0" + std::to_string(device)) return 0;
  }
  return not_found;
}

int get_memory(void* handle, void* memory) {
  unsigned version = 0;
  std::memcpy(&version, memory, sizeof version);
  if (version != 0x02000028) return wrong_version;
  const int device = static_cast<context*>(handle)->device;
  const std::uint64_t sizes[] = {total_bytes(device) + reserved_bytes, reserved_bytes,
                                 free_bytes(device), total_bytes(device) - free_bytes(device)};
  std::memcpy(static_cast<char*>(memory) + 8, static_cast<const void*>(sizes), sizeof sizes);
  return 0;
}

}  // namespace nvml

template <auto Function, bool Frees, class... Parameters>
int counted(Parameters... values) {
  const int injected = count_call();
  const int own = injected == 0 || Frees ? Function(values...) : 0;
  return injected != 0 ? injected : own;
}

template <auto Function, bool Frees, class... Parameters>
void* counted_like(int (* /*signature*/)(Parameters...)) {
  return reinterpret_cast<void*>(&counted<Function, Frees, Parameters...>);
}

template <auto Function, bool Frees = false>
void* entry() {
  return counted_like<Function, Frees>(Function);
}

using library = std::map<std::string_view, void*>;

library driver_library{{"cuDeviceGet", entry<driver::get_device>()},
                       {"cuDeviceGetUuid_v2", entry<driver::get_uuid>()},
                       {"cuDevicePrimaryCtxGetState", entry<driver::get_primary_state>()},
                       {"cuDevicePrimaryCtxRetain", entry<driver::retain_primary>()},
                       {"cuDevicePrimaryCtxRelease_v2", entry<driver::release_primary, true>()},
                       {"cuCtxCreate_v2", entry<driver::create>()},
                       {"cuCtxDestroy_v2", entry<driver::destroy, true>()},
                       {"cuCtxPushCurrent_v2", entry<driver::push>()},
                       {"cuCtxPopCurrent_v2", entry<driver::pop, true>()},
                       // These two only read the thread's own state, so no failure is injected.
                       {"cuCtxGetCurrent", reinterpret_cast<void*>(&driver::get_current)},
                       {"cuCtxGetDevice", reinterpret_cast<void*>(&driver::get_current_device)},
                       {"cuStreamGetCtx", entry<driver::get_context_of>()},
                       {"cuMemGetInfo_v2", entry<driver::get_memory>()}};

library nvml_library{{"nvmlInit_v2", entry<nvml::start>()},
                     {"nvmlDeviceGetHandleByUUID", entry<nvml::find>()},
                     {"nvmlDeviceGetMemoryInfo_v2", entry<nvml::get_memory>()}};

}  // namespace

int current_device() { return current_context() == nullptr ? 0 : current_context()->device; }

bool has_context(int device) { return state().primary[device].references != 0; }

void become_new_thread() { state().context_stack.clear(); }

void start_runtime_context() {
  if (current_context() == nullptr) make_current(0);
}

}  // namespace model

using namespace model;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): others' names.
extern "C" {

cudaError_t cudaGetDevice(int* device) {
  return runtime_call(call_kind::asks, [&] {
    *device = current_device();
    return cudaSuccess;
  });
}

cudaError_t cudaSetDevice(int device) {
  return runtime_call(call_kind::asks, [&] {
    if (device < 0 || device >= gpus) return cudaErrorInvalidDevice;
    make_current(device);
    return cudaSuccess;
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return runtime_call(call_kind::works,
                      [&] { return static_cast<cudaError_t>(driver::get_memory(free, total)); });
}

void* __wrap_dlopen(const char* name, int /*flags*/) {
  if (std::string_view(name) == "libcuda.so.1") return &driver_library;
  const bool is_nvml = std::string_view(name) == "libnvidia-ml.so.1";
  return is_nvml && traits().has_nvml ? &nvml_library : nullptr;
}

void* __wrap_dlsym(void* handle, const char* name) {
  const library& functions = *static_cast<library*>(handle);
  return functions.count(name) == 0 ? nullptr : functions.at(name);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
