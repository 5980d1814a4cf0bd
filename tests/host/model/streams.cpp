// Streams, events and kernels.
#include "../memory/runtime.hpp"
#include "state.hpp"

namespace model {
namespace {

void add_on_host(unsigned* data, std::size_t count, unsigned value) {
  for (std::size_t i = 0; i < count; ++i) data[i] += value;
}

void wait_on_host(unsigned* data, std::size_t /*count*/, unsigned /*value*/) {
  if (*data == 0) state().violations.emplace_back("the host waited for a kernel that waits for it");
}

stream* legacy_stream(int device) { return state().default_streams[{device, true}].get(); }

/// The legacy default stream and the blocking streams wait for each other.
bool waits_for(const stream& one, const stream& other) {
  const stream* legacy = legacy_stream(one.device);
  return &one == &other || (one.device == other.device && one.is_blocking && other.is_blocking &&
                            (&one == legacy || &other == legacy));
}

cudaError_t stream_call(cudaStream_t handle, const std::function<cudaError_t(stream&)>& body,
                        call_kind kind = call_kind::works) {
  return runtime_call(kind, [&] {
    const std::shared_ptr<stream> found = find_stream(handle);
    return found ? body(*found) : cudaErrorInvalidResourceHandle;
  });
}

}  // namespace

std::shared_ptr<stream> find_stream(cudaStream_t handle) {
  machine& now = state();
  if (handle == nullptr || handle == cudaStreamLegacy || handle == cudaStreamPerThread) {
    auto& found = now.default_streams[{current_device(), handle != cudaStreamPerThread}];
    if (!found) found = std::make_shared<stream>(stream{current_device()});
    return found;
  }
  const auto found = now.streams.find(handle);
  if (found != now.streams.end()) return found->second;
  now.violations.emplace_back("a destroyed stream was used");
  return nullptr;
}

std::shared_ptr<operation> enqueue(stream& into, std::function<void()> effect, bool is_kernel) {
  machine& now = state();
  auto added =
      std::make_shared<operation>(operation{{}, std::move(effect), into.device, is_kernel});
  const auto follow = [&](const auto& streams) {
    for (const auto& entry : streams) {
      if (entry.second && waits_for(into, *entry.second)) {
        added->after.push_back(entry.second->last);
      }
    }
  };
  follow(now.streams);
  follow(now.default_streams);
  now.pending.insert(added);
  return into.last = added;
}

void finish(const std::shared_ptr<operation>& awaited) {
  if (!awaited || awaited->is_done) return;
  for (const auto& earlier : std::exchange(awaited->after, {})) finish(earlier);
  guard_managed_memory(true);
  if (const auto effect = std::exchange(awaited->effect, nullptr)) effect();
  awaited->is_done = true;
  state().pending.erase(awaited);
}

void finish_device(int device) {
  const std::set<std::shared_ptr<operation>> pending = state().pending;
  for (const auto& each : pending) {
    if (each->device == device) finish(each);
  }
}

}  // namespace model

using namespace model;

const test_kernel add = add_on_host;
const test_kernel add_late = add_on_host;
const test_kernel wait_for_flag = wait_on_host;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* handle, unsigned flags) {
  return runtime_call(call_kind::works, [&] {
    const auto made =
        std::make_shared<stream>(stream{current_device(), flags == cudaStreamDefault});
    *handle = reinterpret_cast<cudaStream_t>(made.get());
    state().streams[*handle] = made;
    return cudaSuccess;
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* handle) {
  return cudaStreamCreateWithFlags(handle, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  const auto destroy = [&](stream&) {
    state().streams.erase(handle);
    return cudaSuccess;
  };
  return stream_call(handle, destroy, call_kind::frees);
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return stream_call(handle, [](stream& found) {
    if (found.is_capturing) return cudaErrorStreamCaptureUnsupported;
    finish(enqueue(found, nullptr));
    return cudaSuccess;
  });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
  return stream_call(
      handle, [](stream& found) { return found.is_idle() ? cudaSuccess : cudaErrorNotReady; });
}

cudaError_t cudaDeviceSynchronize() {
  return runtime_call(call_kind::works, [] {
    finish_device(current_device());
    return cudaSuccess;
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode /*mode*/) {
  return stream_call(handle, [](stream& found) {
    found.is_capturing = true;
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return stream_call(handle, [&](stream& found) {
    found.is_capturing = false;
    *graph = reinterpret_cast<cudaGraph_t>(&++state().graphs);
    return cudaSuccess;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* /*mode*/) {
  return runtime_call(call_kind::works, [] { return cudaSuccess; });
}

cudaError_t cudaGraphDestroy(cudaGraph_t /*graph*/) {
  return runtime_call(call_kind::frees, [] {
    --state().graphs;
    return cudaSuccess;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus* status) {
  return stream_call(handle, [&](stream& found) {
    *status = found.is_capturing ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return cudaSuccess;
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* handle, unsigned /*flags*/) {
  return runtime_call(call_kind::works, [&] {
    auto made = std::make_unique<event>(event{current_device()});
    *handle = reinterpret_cast<cudaEvent_t>(made.get());
    state().events[*handle] = std::move(made);
    return cudaSuccess;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t handle) {
  return runtime_call(call_kind::frees, [&] {
    return state().events.erase(handle) == 1 ? cudaSuccess : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t into) {
  return stream_call(into, [&](stream& found) {
    event& marker = *state().events.at(handle);
    if (marker.device != found.device) return cudaErrorInvalidResourceHandle;
    marker.recorded = enqueue(found, nullptr);
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t into, unsigned /*flags*/) {
  return cudaEventRecord(handle, into);
}

cudaError_t cudaEventQuery(cudaEvent_t handle) {
  return runtime_call(call_kind::works, [&] {
    const auto& recorded = state().events.at(handle)->recorded;
    return !recorded || recorded->is_done ? cudaSuccess : cudaErrorNotReady;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* data) {
  return stream_call(handle, [&](stream& found) {
    enqueue(found, [=] { function(data); });
    return cudaSuccess;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return runtime_call(call_kind::works, [&] {
    finish(state().events.at(handle)->recorded);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t awaited, unsigned /*flags*/) {
  return stream_call(handle, [&](stream& found) {
    enqueue(found, nullptr)->after.push_back(state().events.at(awaited)->recorded);
    return cudaSuccess;
  });
}

/// Every kernel is a `test_kernel`.
cudaError_t cudaLaunchKernel(const void* kernel, dim3 /*grid*/, dim3 block, void** arguments,
                             std::size_t /*shared_bytes*/, cudaStream_t handle) {
  return stream_call(handle, [&](stream& found) {
    if (found.device != current_device()) return cudaErrorInvalidResourceHandle;
    if (block.x > 1024) return cudaErrorInvalidConfiguration;
    if (found.is_capturing) return cudaSuccess;
    auto* data = *static_cast<unsigned**>(arguments[0]);
    const auto count = *static_cast<std::size_t*>(arguments[1]);
    const auto value = *static_cast<unsigned*>(arguments[2]);
    const auto run = [=, from = find_stream(handle)] {
      if (count == 0) return;
      if (find_allocation(data) == nullptr) state().sticky_error = cudaErrorIllegalAddress;
      if (state().sticky_error != cudaSuccess) return;
      check_device_access(data, *from);
      reinterpret_cast<test_kernel>(const_cast<void*>(kernel))(data, count, value);
    };
    enqueue(found, run, true);
    return cudaSuccess;
  });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
