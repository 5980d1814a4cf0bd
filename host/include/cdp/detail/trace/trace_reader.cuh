// Fetches a trace's records from the device, and the strings that they point to.
#pragma once

#include <cdp/detail/cuda/host_launch.hpp>
#include <cdp/detail/report/copy_path.cuh>
#include <cdp/detail/trace/trace_decoder.hpp>

namespace cdp::detail {

/// A kernel has to read it, because the host cannot know where such a string ends.
struct device_string {
  const char* address;
  char text[1016];
};

template <class = void>
static __global__ void fetch_strings(device_string* strings) {
  copy_path(strings[blockIdx.x].text, strings[blockIdx.x].address);
}

/// Calls `visit(pointer)` for each string of `records` that is in device memory.
template <class Visit>
void for_each_device_string(std::vector<trace_record>& records, const Visit& visit) {
  for (trace_record& record : records) {
    if (record.kind == traced_kind::root || record.kind == traced_kind::scheduler) continue;
    if (!is_made_by_host(record.called)) visit(record.file);
    if (record.body != nullptr) visit(record.body);
  }
}

/// Static, as `launch_from_host` is.
template <class = void>
static trace read_trace(trace_log* on_gpu, cudaStream_t stream, source_location where) {
  const auto need = [where](cudaError_t status) { require(status, "take_trace", where); };
  const auto copy = [&](void* to, const void* from, std::size_t bytes) {
    need(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    need(cudaStreamSynchronize(stream));
  };
  trace_log log{};
  copy(&log, on_gpu, sizeof log);
  if (log.wanted == 0) return {};
  std::vector<trace_record> records((std::min)(log.wanted, log.capacity));
  copy(records.data(), on_gpu->records(), records.size() * sizeof(trace_record));

  std::map<const char*, std::size_t> index_of;
  std::vector<device_string> strings;
  for_each_device_string(records, [&](const char* address) {
    if (index_of.try_emplace(address, strings.size()).second) strings.push_back({address, {}});
  });
  if (!strings.empty()) {
    const std::size_t bytes = strings.size() * sizeof(device_string);
    owned_device_memory on_device;
    need(cudaMalloc(on_device.out(), bytes));
    copy(on_device.get(), strings.data(), bytes);
    need(launch_from_host(fetch_strings<>, {static_cast<unsigned>(strings.size()), 1}, stream,
                          static_cast<device_string*>(on_device.get())));
    copy(strings.data(), on_device.get(), bytes);
  }
  for_each_device_string(records,
                         [&](const char*& address) { address = strings[index_of[address]].text; });

  trace_decoder decoder;
  for (const trace_record& record : records) decoder.add(record);
  return std::move(decoder).finish(log.wanted - records.size());
}

}  // namespace cdp::detail
