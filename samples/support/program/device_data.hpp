// Vectors to the GPU and back.
#pragma once

#include <cdp/memory.hpp>
#include <vector>

namespace support {

template <class T>
cdp::device_buffer<T> to_device(const std::vector<T>& values) {
  cdp::device_buffer<T> copy(values.size());
  cdp::check(cudaMemcpy(copy.data(), values.data(), copy.size_bytes(), cudaMemcpyHostToDevice));
  return copy;
}

template <class T>
std::vector<T> to_host(const T* on_device, std::size_t count) {
  std::vector<T> copy(count);
  cdp::check(cudaMemcpy(copy.data(), on_device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return copy;
}

template <class T>
std::vector<T> to_host(const cdp::device_buffer<T>& buffer) {
  return to_host(buffer.data(), buffer.size());
}

}  // namespace support
