// The parts of cdpkit._native. It trusts its arguments: the Python package checks them first.
#pragma once

#include <nanobind/nanobind.h>

#include <cdp/devices.hpp>
#include <cstdint>
#include <set>
#include <string>

namespace native {

namespace nb = nanobind;

void bind_runs(nb::module_& module);
void bind_traces(nb::module_& module);

/// Python has addresses and streams as numbers.
template <class Pointer>
Pointer pointer(std::uintptr_t address) {
  return reinterpret_cast<Pointer>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// The Python code at `frame`. It needs the GIL. An executor keeps the pointer, so the text stays.
inline cdp::source_location place_of(nb::handle frame) {
  static std::set<std::string, std::less<>> files;
  const auto* file = nb::cast<const char*>(frame.attr("f_code").attr("co_filename"));
  auto kept = files.find(file);
  if (kept == files.end()) kept = files.emplace(file).first;
  return {kept->c_str(), nb::cast<int>(frame.attr("f_lineno"))};
}

}  // namespace native
