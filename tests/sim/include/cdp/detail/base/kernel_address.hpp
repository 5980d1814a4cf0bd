// The simulator's version: it must learn how to call a kernel before its type is lost.
#pragma once

#include <array>
#include <cstring>
#include <sim/device.hpp>
#include <utility>

namespace sim {

template <class... Parameters>
class kernel_of {
 public:
  static const void* address(void (*kernel)(Parameters...)) {
    return register_kernel(reinterpret_cast<const void*>(kernel), {call, pack});
  }

  static void pack([[maybe_unused]] char* parameters, [[maybe_unused]] void** arguments) {
    [[maybe_unused]] std::size_t i = 0;
    ((std::memcpy(parameters + offsets()[i], arguments[i], sizeof(Parameters)), ++i), ...);
  }

 private:
  static constexpr std::array<std::size_t, sizeof...(Parameters)> offsets() {
    [[maybe_unused]] std::size_t end = parameter_skew;
    [[maybe_unused]] const auto place = [&](std::size_t alignment, std::size_t size) {
      end = (end + alignment - 1) / alignment * alignment + size;
      return end - size - parameter_skew;
    };
    return {place(alignof(Parameters), sizeof(Parameters))...};
  }

  template <std::size_t... Indices>
  static void call_with(const void* kernel, [[maybe_unused]] const char* parameters,
                        std::index_sequence<Indices...> /*indices*/) {
    [[maybe_unused]] constexpr auto at = offsets();
    reinterpret_cast<void (*)(Parameters...)>(const_cast<void*>(kernel))(
        *reinterpret_cast<const Parameters*>(parameters + at[Indices])...);
  }

  static void call(const void* kernel, const char* parameters) {
    call_with(kernel, parameters, std::index_sequence_for<Parameters...>());
  }
};

}  // namespace sim

namespace cdp::detail {

template <class... Parameters>
const void* kernel_address(void (*kernel)(Parameters...)) {
  return sim::kernel_of<Parameters...>::address(kernel);
}

}  // namespace cdp::detail
