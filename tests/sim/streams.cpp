// The runtime's calls that put work in a stream, or wait for it. The machine runs only while the
// host waits or polls.
#include <cstring>

#include "api.hpp"

namespace sim {
namespace {

using mark = std::shared_ptr<bool>;  // True once all before it has ended.

std::map<cudaStream_t, std::shared_ptr<stream>> named_streams;
std::map<void*, std::shared_ptr<work>> unlaunched;  // By their parameters.
const auto default_stream = std::make_shared<stream>();

mark& mark_of(cudaEvent_t event) { return *reinterpret_cast<mark*>(event); }

std::shared_ptr<stream> host_stream(cudaStream_t handle) {
  return handle == nullptr || handle == cudaStreamLegacy ? default_stream
                                                         : named_streams.at(handle);
}

/// Null for the tail.
std::shared_ptr<stream> device_stream(cudaStream_t handle) {
  if (handle == cudaStreamTailLaunch) return nullptr;
  if (handle == cudaStreamFireAndForget) return std::make_shared<stream>();
  if (handle != nullptr) return named_streams.at(handle);
  std::shared_ptr<stream>& own = gpu.current->home->null_stream;
  if (!own) own = std::make_shared<stream>();
  return own;
}

std::shared_ptr<work> work_of(std::function<void()> action) {
  auto made = std::make_shared<work>();
  made->action = std::move(action);
  return made;
}

mark mark_end_of(const std::shared_ptr<stream>& marked) {
  mark is_done = std::make_shared<bool>(marked->queue.empty());
  if (!*is_done) enqueue(marked, work_of([is_done] { *is_done = true; }));
  return is_done;
}

cudaError_t submit(cudaStream_t handle, const std::shared_ptr<work>& added) {
  if (is_device_code()) {
    enqueue_child(device_stream(handle), added);
    return cudaSuccess;
  }
  // The default stream and the blocking ones wait for each other.
  const std::shared_ptr<stream> into = host_stream(handle);
  if (into->is_blocking) added->after.push_back(mark_end_of(default_stream));
  for (const auto& other : gpu.busy_streams) {
    if (into == default_stream && other->is_blocking) added->after.push_back(mark_end_of(other));
  }
  enqueue(into, added);
  return cudaSuccess;
}

mark record(cudaStream_t handle) {
  mark is_done = std::make_shared<bool>(false);
  submit(handle, work_of([is_done] { *is_done = true; }));
  return is_done;
}

cudaError_t await(const mark& is_done) {
  run_until([&] { return *is_done; });
  return gpu.sticky_error;
}

/// With no source, it writes `value`.
cudaError_t move_rows(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                      int value, std::size_t bytes, std::size_t rows, cudaStream_t handle) {
  return api_call([&] {
    // The faults of the real device runtime; see docs/reference.md.
    const bool is_checked = is_device_code();
    if (is_checked) value = 0;
    if (is_checked) rows = std::min<std::size_t>(rows, 65535);
    return submit(handle, work_of([=] {
                    for (std::size_t row = 0; row < rows; ++row) {
                      char* written = static_cast<char*>(to) + row * to_pitch;
                      if (is_checked) note_access(written, bytes, true);
                      if (from == nullptr) {
                        std::memset(written, value, bytes);
                        continue;
                      }
                      const char* read = static_cast<const char*>(from) + row * from_pitch;
                      if (is_checked) note_access(read, bytes, false);
                      std::memcpy(written, read, bytes);
                    }
                  }));
  });
}

}  // namespace

void* parameter_buffer(const void* kernel, dim3 grid, dim3 block, std::size_t shared_bytes) {
  std::shared_ptr<work> made;
  if (api_call([&] { return make_grid(made, kernel, grid, block, shared_bytes); }) != cudaSuccess) {
    return nullptr;
  }
  return unlaunched.emplace(made->parameters(), made).first->first;
}

cudaError_t launch_from_device(void* buffer, cudaStream_t stream) {
  return submit(stream, unlaunched.extract(buffer).mapped());
}

}  // namespace sim

using namespace sim;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t handle) {
  return api_call([&] {
    std::shared_ptr<work> made;
    const cudaError_t status = make_grid(made, kernel, grid, block, shared_bytes);
    if (status != cudaSuccess) return status;
    made->facts.types.pack(made->parameters(), arguments);
    return submit(handle, made);
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t handle) {
  return move_rows(to, 0, from, 0, 0, bytes, bytes == 0 ? 0 : 1, handle);
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t bytes, std::size_t rows,
                              cudaMemcpyKind /*kind*/, cudaStream_t handle) {
  return move_rows(to, to_pitch, from, from_pitch, 0, bytes, rows, handle);
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t handle) {
  return move_rows(to, 0, nullptr, 0, value, bytes, 1, handle);
}

cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t bytes,
                              std::size_t rows, cudaStream_t handle) {
  return move_rows(to, pitch, nullptr, 0, value, bytes, rows, handle);
}

cudaError_t cudaMemset(void* to, int value, std::size_t bytes) {
  return cudaMemsetAsync(to, value, bytes, nullptr);
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  cudaMemcpyAsync(to, from, bytes, kind, nullptr);
  return cudaStreamSynchronize(nullptr);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* data) {
  return api_call([&] { return submit(handle, work_of([=] { function(data); })); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* handle, unsigned flags) {
  return api_call([&] {
    const auto made = std::make_shared<stream>();
    made->is_blocking = flags == cudaStreamDefault;
    *handle = reinterpret_cast<cudaStream_t>(made.get());
    named_streams[*handle] = made;
    return cudaSuccess;
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* handle) {
  return cudaStreamCreateWithFlags(handle, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return api_call([&] {
    return named_streams.erase(handle) == 1 ? cudaSuccess : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return api_call([&] { return await(record(handle)); });
}

cudaError_t cudaDeviceSynchronize() {
  return api_call([] {
    run_until([] { return gpu.busy_streams.empty(); });
    return gpu.sticky_error;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event, unsigned /*flags*/) {
  return api_call([&] {
    const std::shared_ptr<work> waits = work_of([] {});
    waits->after.push_back(mark_of(event));
    return submit(handle, waits);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = reinterpret_cast<cudaEvent_t>(new mark(std::make_shared<bool>(true)));
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete &mark_of(event);
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  return api_call([&] {
    mark_of(event) = record(handle);
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t handle, unsigned /*flags*/) {
  return cudaEventRecord(event, handle);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call([&] { return await(mark_of(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api_call([&] {
    run_briefly();
    return *mark_of(event) ? cudaSuccess : cudaErrorNotReady;
  });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
